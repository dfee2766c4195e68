//! Answers each line of stdin with a Grøstl digest or tag in hex, once for each kernel.
//!
//! A line is `digest BITS MESSAGE MESSAGE_BITS` or `hmac BITS MESSAGE KEY`, with single spaces and
//! with the message and the key in hex.

use std::error::Error;

use hashloom_native::groestl::{Hasher, Mac, Output, Size};
use hashloom_native::internal::Extensions;

fn answer(line: &str) -> Result<Output, Box<dyn Error>> {
    let [kind, size, message, last] = line.split(' ').collect::<Vec<_>>()[..] else {
        return Err(format!("a line has four fields: {line:?}").into());
    };
    let (size, message) = (Size::new(size.parse()?)?, hex::decode(message)?);
    match kind {
        "hmac" => {
            let mut mac = Mac::hmac(size, &hex::decode(last)?);
            mac.update(&message);
            Ok(mac.finalize())
        }
        "digest" => {
            let bits: usize = last.parse()?;
            if bits.div_ceil(8) > message.len() {
                return Err(format!("the message has fewer than {bits} bits").into());
            }
            let mut hasher = Hasher::new(size);
            hasher.update(&message[..bits / 8]);
            let partial = message.get(bits / 8).copied().unwrap_or(0);
            Ok(hasher.finalize_bits(partial, (bits % 8) as u32)?)
        }
        _ => Err(format!("a line starts with digest or hmac, not {kind:?}").into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let kernels =
        [Extensions::NONE, Extensions { vaes: false, ..Extensions::ALL }, Extensions::ALL];
    for line in std::io::stdin().lines() {
        let (line, mut answers) = (line?, Vec::new());
        for kernel in kernels {
            kernel.allow();
            answers.push(answer(&line)?.to_string());
        }
        println!("{}", answers.join(" "));
    }
    Ok(())
}
