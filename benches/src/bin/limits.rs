//! How far each x86-64 kernel is from the time that its multiplications alone would take:
//!
//! ```text
//! cargo run --release -p hashloom-benches --bin limits
//! ```
//!
//! Only the products of the S-boxes count, since no arrangement of the rest can avoid those.

use std::time::Instant;

use hashloom_benches::Operation::{self, Permute, PermuteBatch};
use hashloom_benches::Workload;
use hashloom_native::internal::entries;
use hashloom_native::{Kernel, with_instance};

/// An instance, with the squarings and the other products of its S-boxes.
type Hash = (&'static str, [u32; 2]);

const SKYSCRAPER: Hash = ("skyscraper2-bn254-t2", [14, 0]);
const POSEIDON: Hash = ("poseidon-bn254-t3", [2 * 81, 81]);
const POSEIDON2: Hash = ("poseidon2-bn254-t3", [2 * 80, 80]);
const SMALL_POSEIDON: Hash = ("poseidon-goldilocks-t12", [2 * 118, 2 * 118]);
const SMALL_POSEIDON2: Hash = ("poseidon2-goldilocks-t12", [2 * 118, 2 * 118]);
const MONOLITH: Hash = ("monolith-goldilocks-t12", [6 * 11, 0]);

/// Each kernel, with the instructions that one squaring and one product take, Montgomery's
/// reduction included.
const ROWS: &[(Kernel, Operation, &[Hash], [u32; 2])] = &[
    (Kernel::Adx, Permute, &[SKYSCRAPER, POSEIDON, POSEIDON2], [28, 34]),
    (Kernel::Avx2, PermuteBatch, &[SKYSCRAPER, POSEIDON2], [135, 171]),
    (Kernel::Ifma, PermuteBatch, &[SKYSCRAPER, POSEIDON, POSEIDON2], [80, 100]),
    (Kernel::Avx2, Permute, &[SMALL_POSEIDON, SMALL_POSEIDON2, MONOLITH], [3, 4]),
    (Kernel::Avx2, PermuteBatch, &[SMALL_POSEIDON2], [3, 4]),
    (Kernel::Avx512, PermuteBatch, &[SMALL_POSEIDON, SMALL_POSEIDON2], [3, 4]),
];

/// The least nanoseconds for one of a workload's calls.
fn least(mut workload: Workload) -> f64 {
    let steps = (4096 / workload.calls).clamp(1, 32);
    let run = |_| {
        let start = Instant::now();
        (workload.run)(steps as u64);
        start.elapsed().as_nanos() as f64 / (steps * workload.calls) as f64
    };
    (0..1000).map(run).fold(f64::INFINITY, f64::min)
}

/// The nanoseconds for one lane of a kernel's multiplication, when none waits for another.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "the compiler would remove products that nothing reads")]
fn multiplication(kernel: Kernel) -> Option<f64> {
    macro_rules! repeated {
        ($lanes:literal, $instruction:literal, $targets:literal) => {
            least(Workload::chain(1200 * $lanes, (), |()| {
                // SAFETY: the processor has the instruction, which writes only registers that a call may.
                unsafe {
                    std::arch::asm!(
                        "mov eax, 100", "2:", concat!(".irp n,", $targets), $instruction, ".endr",
                        "dec eax", "jnz 2b", out("rax") _, clobber_abi("sysv64"),
                    );
                }
            }))
        };
    }
    kernel.is_available().then(|| match kernel {
        Kernel::Avx2 => repeated!(4, "vpmuludq ymm\\n, ymm14, ymm15", "0,1,2,3,4,5,6,7,8,9,10,11"),
        Kernel::Avx512 => {
            repeated!(8, "vpmuludq zmm\\n, zmm14, zmm15", "0,1,2,3,4,5,6,7,8,9,10,11")
        }
        Kernel::Ifma => {
            repeated!(8, "vpmadd52luq zmm\\n, zmm14, zmm15", "0,1,2,3,4,5,6,7,8,9,10,11")
        }
        _ => repeated!(1, "mulx r\\n, rsi, rdi", "8,9,10,11,8,9,10,11,8,9,10,11"),
    })
}

#[cfg(not(target_arch = "x86_64"))]
fn multiplication(_: Kernel) -> Option<f64> {
    None
}

fn main() -> Result<(), hashloom_native::Error> {
    println!(
        "| Function | Kernel | Time (ns) | Limit (ns) | Times the limit |\n|---|---|--:|--:|--:|"
    );
    for &(kernel, operation, hashes, [square, product]) in ROWS {
        let Some(lane) = multiplication(kernel) else { continue };
        kernel.force()?;
        for &(name, [squarings, products]) in hashes {
            let entry = entries().find(|it| it.name == name).expect("the rows name our instances");
            let workload = with_instance!(entry.instance, it => operation.workload(it));
            let time = least(workload.expect("every instance can permute"));
            let limit = lane * f64::from(squarings * square + products * product);
            let (operation, ratio) = (operation.name(), time / limit);
            println!("| `{name}` {operation} | `{kernel}` | {time:.0} | {limit:.0} | {ratio:.1} |");
        }
    }
    Ok(())
}
