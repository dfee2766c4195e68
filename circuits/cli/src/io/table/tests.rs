use hashloom_native::{Bn254, Field, Goldilocks};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

const P: &str = "21888242871839275222246405745257275088548364400416034343698204186575808495617";

const PLAIN: Dialect = Dialect { header: false, no_header: false, delimiter: None, decimal: false };
const HEADER: Dialect = Dialect { header: true, ..PLAIN };

fn read(text: impl AsRef<[u8]>, node_words: usize) -> Result<Vec<u64>, String> {
    read_with(text, Shape::Leaf(node_words), PLAIN)
}

fn read_with(file: impl AsRef<[u8]>, shape: Shape, dialect: Dialect) -> Result<Vec<u64>, String> {
    let text = text::decode(file.as_ref()).unwrap();
    let words =
        parse(DynField::of::<Goldilocks>(), &text, shape, dialect).map_err(|it| it.to_string())?;
    Ok(words.into_iter().map(|word| word[0]).collect())
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let singles = [
        "1\n2\n171\n12",
        "\u{feff}1\r\n2\r\n0XaB\r\n0x0C\r\n",
        "1\r2\r171\r012\r\u{1a}",
        "\n\n  1 \n\t2\u{a0}\n\n,,\n171\n12\n\"\"\n\n",
        "\"1\"\n'2'\n=\"171\"\n'12\n",
        "“1”\n\" 2 \"\n\"=\"\"171\"\"\"\n12",
        "Leaf\n1;\n2;\n171;;\n12",
        "sep=,\n\"LEAVES\"\n1,\n2,\n171,\n12,",
        "[1, 2, 171, 12]",
        "\u{feff}\r\n[\r\n \"1\", [2],\r\n \"0xAB\", [\"12\"]\r\n]\r\n",
    ];
    let pairs = [
        "1,2\n171,12",
        "left;right\n1 ; 2\n\"171\"; \"12\";",
        "leaf[2],leaf[1]\n2,\t1\n12,\t171",
        "Right,Left\n2,1\n12,171",
        "word 0\tword 1\n1\t2\n171\t12",
        "1  2\n\"171\" \"12\"",
        "[[1, 2], [\"171\", \"0xc\"]]",
    ];
    for (files, node_words) in [(&singles[..], 1), (&pairs[..], 2)] {
        for file in files {
            assert_eq!(read(file, node_words), Ok(vec![1, 2, 171, 12]), "{file:?}");
            let units = || [0xfeff].into_iter().chain(file.encode_utf16());
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let utf16: Vec<_> = units().flat_map(order).collect();
                assert_eq!(read(utf16, node_words), Ok(vec![1, 2, 171, 12]), "UTF-16 {file:?}");
            }
        }
    }
    assert_eq!(read_with(b"Bl\xe4tter\n7", Shape::Leaf(1), HEADER), Ok(vec![7]));
    for file in ["", "\n \n", "[]"] {
        assert_eq!(read(file, 1), Ok(vec![]));
    }
}

#[test]
fn big_integers_keep_every_digit() {
    let largest = P.replace("617", "616");
    for file in [largest.clone(), format!("[{largest}]")] {
        assert_eq!(
            parse(DynField::of::<Bn254>(), &file, Shape::Leaf(1), PLAIN).unwrap(),
            [(-Bn254::ONE).to_limbs()]
        );
    }
    for file in [format!("1\n{P}"), format!("[1,\n{P}]")] {
        let error =
            parse(DynField::of::<Bn254>(), &file, Shape::Leaf(1), PLAIN).unwrap_err().to_string();
        assert_eq!(error, "line 2: a value is not below the modulus of bn254");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("1\r\n\r\n1.2E+76", 1, 3, "rounded"),
        ("1.2E+76\n1", 1, 1, "rounded"),
        ("1\n1,2E+76", 1, 2, "rounded"),
        ("1,2\n\"1,2E+76\"", 2, 2, "rounded"),
        ("[1,\n\n1.2e76]", 1, 3, "rounded"),
        ("1\n0xffffffff00000001", 1, 2, "modulus"),
        ("1\n-2", 1, 2, "negative"),
        ("1\n2.0", 1, 2, "fraction"),
        ("1\n2,500", 1, 2, "has 2 values"),
        ("1,500;2,500", 4, 1, "separators"),
        ("7,8\n12,005", 2, 2, "thousands separator"),
        ("3,141,059", 3, 1, "thousands separator"),
        ("40 000", 2, 1, "thousands separator"),
        ("9\n0000000000000021", 1, 2, "needs 0x"),
        ("[\"0000000000000021\"]", 1, 1, "needs 0x"),
        ("leaf\n5\n\"\"\n6", 1, 3, "missing"),
        ("''\n6", 1, 1, "missing"),
        ("1,2\n\"\",\"\"\n3,4", 2, 2, "missing"),
        ("[1, \"\", 2]", 1, 1, "missing"),
        (",id\n0,5\n1,6", 1, 1, "index column"),
        ("\"\",\"x\"\n\"1\",5\n\"2\",6", 2, 1, "index column"),
        ("V2\n5", 1, 1, "--header"),
        ("#ids\n5", 1, 1, "--header"),
        ("e,f\n5,6", 2, 1, "--header"),
        ("1;2\n3,4", 2, 2, "separators"),
        ("1;2\n3", 2, 2, "has 1 value,"),
        ("Export\n\nleaf\n1", 1, 1, "--header"),
        ("\"1,500\"", 2, 1, "thousands separator"),
        ("\"1,50\"", 2, 1, "not a decimal"),
        ("id,note\n5,paid", 1, 1, "--header"),
        ("5,paid", 1, 1, "has 2 values"),
        ("1,,3", 3, 1, "missing"),
        ("1\n\"2\"3", 1, 2, "not a decimal"),
        ("1\n\"23", 1, 2, "not a decimal"),
        ("leaf\n1\nleaf\n2", 1, 3, "not a decimal"),
        ("1\t10\n\t20\t2", 2, 2, "missing"),
        ("key,value\n1,2", 2, 1, "do not fit"),
        ("[1, 2, 3, 4]", 4, 1, "inner array"),
        ("[[1,\nnull]]", 2, 2, "not a decimal"),
        ("[1,\n2", 1, 2, "JSON"),
        ("{\"leaves\": [1]}", 1, 1, "JSON array"),
    ];
    for (file, node_words, line, cause) in cases {
        let error = read(file, node_words).expect_err(file);
        assert!(
            error.starts_with(&format!("line {line}: ")) && error.contains(cause),
            "{file:?}: {error}"
        );
    }
    assert!(read(b"1\0\n\x002\0", 1).unwrap_err().contains("UTF-8"));
    assert!(read(b"\xff\xfe1\x002", 1).unwrap_err().starts_with("line 1: "));
    let padded = format!("{:064}", 21);
    assert!(
        parse(DynField::of::<Bn254>(), &padded, Shape::Leaf(1), PLAIN)
            .unwrap_err()
            .to_string()
            .contains("needs 0x")
    );
}

#[test]
fn numbers_that_have_one_reading_are_taken() {
    assert_eq!(read("001,002\n0,000\n1234,005\n1, 006", 2), Ok(vec![1, 2, 0, 0, 1234, 5, 1, 6]));
    assert_eq!(read(format!("{:064}\n{:078}\n{:020}", 9, 21, 22), 1), Ok(vec![9, 21, 22]));
}

#[test]
fn what_has_two_readings_is_refused_until_a_flag_settles_it() {
    let (padded, long) = (format!("5\n{:040}", 16), "0\n11");
    let no_header = Dialect { no_header: true, ..PLAIN };
    let cases: [(&str, usize, &str, Dialect, &[u64]); 13] = [
        ("TBD\n5", 1, "--header", HEADER, &[5]),
        ("\nwallet.xyz\n5", 1, "--header", HEADER, &[5]),
        ("leaf (hex)\n5", 1, "--header", HEADER, &[5]),
        ("Export of May\n\nright;left\n5;6", 2, "--header", HEADER, &[6, 5]),
        ("0,1\n5,6", 2, "--header", HEADER, &[5, 6]),
        ("0,1\n5,6", 2, "--no-header", no_header, &[0, 1, 5, 6]),
        (long, 1, "--header", HEADER, &[11]),
        (long, 1, "--no-header", no_header, &[0, 11]),
        (
            "1,234\n56,789",
            2,
            "--delimiter",
            Dialect { delimiter: Some(','), ..PLAIN },
            &[1, 234, 56, 789],
        ),
        ("1 234", 2, "--delimiter", Dialect { delimiter: Some(' '), ..PLAIN }, &[1, 234]),
        (
            "11,00\n22,00",
            2,
            "--delimiter",
            Dialect { delimiter: Some(','), ..PLAIN },
            &[11, 0, 22, 0],
        ),
        (
            "7\n12345678901234500000",
            1,
            "--decimal",
            Dialect { decimal: true, ..PLAIN },
            &[7, 12345678901234500000],
        ),
        (&padded, 1, "--decimal", Dialect { decimal: true, ..PLAIN }, &[5, 16]),
    ];
    for (file, node_words, flag, dialect, words) in cases {
        for shape in [Shape::Leaf(node_words), Shape::List] {
            let error = read_with(file, shape, PLAIN).expect_err(file);
            assert!(error.contains(flag), "{file:?}: {error}");
            assert_eq!(read_with(file, shape, dialect).expect(file), words);
        }
    }
    for file in ["\n1,234\n\n;\n5,6\n\n", "sep=,\n1,234\n5,6", "left,right\n1,234\n5,6"] {
        assert_eq!(read(file, 2), Ok(vec![1, 234, 5, 6]));
    }
    for exact in ["12000000000000000000", "12345678901234500000\n12345678901234567890"] {
        read(exact, 1).unwrap();
    }
    assert_eq!(read("0\n1\n2", 1), Ok(vec![0, 1, 2]));
}

#[test]
fn the_user_has_the_last_word_on_the_header() {
    let (pair, no_header) = (Shape::Leaf(2), Dialect { no_header: true, ..PLAIN });
    for header in ["e,f", "V2", "#ids", "\"\"", "left,right"] {
        let file = format!("{header}\n5,6");
        assert_eq!(read_with(&file, pair, HEADER), Ok(vec![5, 6]));
        assert!(read_with(&file, pair, no_header).unwrap_err().starts_with("line 1: "));
    }
    assert!(read_with(",id\n0,5", pair, HEADER).unwrap_err().contains("index column"));
    for labelled in ["\"x\"\n\"1\" 11\n\"2\" 22", "x\n1\t11"] {
        assert!(read_with(labelled, pair, HEADER).unwrap_err().contains("row.names=FALSE"));
    }
    assert!(read_with("[5]", pair, HEADER).unwrap_err().contains("JSON has no header"));
}

#[test]
fn the_names_of_keys_and_values_are_obeyed() {
    let entry = Shape::Entry(1, 1);
    for shape in [entry, Shape::List] {
        for dialect in [PLAIN, HEADER] {
            assert_eq!(read_with("Value,KEY\n50,1\n17,2", shape, dialect), Ok(vec![1, 50, 2, 17]));
        }
    }
    let wide = "value,key_1,key_0\n7,8,9";
    assert_eq!(read_with(wide, Shape::Entry(2, 1), PLAIN), Ok(vec![9, 8, 7]));
    assert!(read_with(wide, Shape::Entry(1, 2), PLAIN).unwrap_err().contains("do not fit"));
    for header in ["amount,key", "the value,id", "key0,key1", "value 1,value 2"] {
        let error = read_with(format!("{header}\n5,6"), entry, HEADER).expect_err(header);
        assert!(error.contains("do not fit"), "{header}: {error}");
    }
    assert_eq!(read_with("my key,amount\n5,6", entry, HEADER), Ok(vec![5, 6]));
}

#[test]
fn a_list_has_rows_of_one_length_and_no_empty_cell() {
    for file in ["1 2 3 4", "1,2\n3,4", "1\n\n2\n3 \n4", "[1,2,3,4]", "[[1,2],[3,4]]", "1;2;3;4"] {
        assert_eq!(read_with(file, Shape::List, PLAIN), Ok(vec![1, 2, 3, 4]), "{file:?}");
    }
    for file in ["1\t\t3", "1\t10\n2\t\n3\t30\n4\t", "1\t\n2\t", "1,\n2,", "1 10\n2", "1,2\n,4"] {
        assert!(read_with(file, Shape::List, PLAIN).is_err(), "{file:?}");
    }
}

#[test]
fn no_message_quotes_the_file() {
    for file in
        ["x777\n1", "1\n777x", "777,777", "7.77E+77", "[\"777x\"]", "{\"777\": 777}", "[777 777]"]
    {
        assert!(!read(file, 1).expect_err(file).contains("77"), "{file:?}");
    }
}

#[test]
fn a_mistyped_first_leaf_is_no_header() {
    let slips = [
        "deadbeef",
        "ff",
        "Ox1f",
        "Oxff",
        "x1f",
        "O",
        "l23",
        "w123",
        "12a",
        "0x",
        "0xg1",
        "-1",
        "#N/A",
        "NaN",
        "null",
        "abc123def456g",
        "leaf 5",
        "leaf1",
        "TBD",
        "pending",
        "leaf,5",
    ];
    for slip in slips {
        let error = read(format!("{slip}\n1\n2"), 1).expect_err(slip);
        assert!(error.starts_with("line 1: "), "{slip}: {error}");
    }
    for slip in ["a1,b2", "O,1", "one,2", ",0"] {
        assert!(read(format!("{slip}\n1,2"), 2).expect_err(slip).starts_with("line 1: "));
    }
}

/// Whatever is accepted holds the numbers that a plain scan finds after the header, in order.
#[test]
fn damaged_files_never_panic_or_yield_other_numbers() {
    let seeds = [
        "leaf\n10\n0x2f\n300\n",
        "left;right\r\n\"1\";2\r\n3;'4'\r\n",
        "[[1, \"22\"],\n [3, 4]]",
        "5 6\n7 8",
    ];
    let pieces = [
        "\"", "'", ",", ";", "\n", "\r", " ", "\t", "[", "]", "0", "9", "x", "e", "E+", ".", "-",
        "=", "é", "\u{feff}", "\\",
    ];
    let (mut rng, mut accepted) = (StdRng::seed_from_u64(6), 0);
    for _ in 0..20_000 {
        let mut file = seeds.choose(&mut rng).unwrap().as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..=file.len());
            let end = file.len().min(at + rng.random_range(0..3));
            let piece = match rng.random_range(0..8) {
                0 => vec![rng.random()],
                1 => vec![],
                _ => pieces.choose(&mut rng).unwrap().as_bytes().to_vec(),
            };
            file.splice(at..end, piece);
        }
        let node_words = rng.random_range(1..3);
        let Ok(words) = read(&file, node_words) else { continue };
        accepted += 1;
        let text = String::from_utf8_lossy(&file);
        let tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && !".+-".contains(c));
        let numbers: Vec<_> =
            tokens.filter_map(|token| token.parse::<Goldilocks>().ok()).map(u64::from).collect();
        assert!(numbers.ends_with(&words) && words.len() % node_words == 0, "{text:?}: {words:?}");
        let header = text.split(['\n', '\r']).find(|line| line.contains(char::is_alphanumeric));
        let has_header = header.is_some_and(|line| line.contains(char::is_alphabetic));
        assert!(has_header || numbers == words, "{text:?}: {words:?}");
    }
    assert!(accepted > 500, "only {accepted} files got past the reader");
}

/// Reads leaves of `words` words for a new list, with these flags.
fn leaves(file: &str, words: usize, flags: &str) -> Result<Table, String> {
    #[derive(clap::Parser)]
    struct Flags {
        #[command(flatten)]
        dialect: Dialect,
        #[command(flatten)]
        columns: Columns,
    }
    let flags = ["hashloom"].into_iter().chain(flags.split_whitespace());
    let Flags { dialect, columns } = clap::Parser::parse_from(flags);
    let (field, tree) =
        (DynField::of::<Goldilocks>(), ForTree { columns: &columns, start: Some(0) });
    super::read(field, file, Shape::Leaf(words), dialect, Some(tree)).map_err(|it| it.to_string())
}

fn low_limbs(words: &[Limbs]) -> Vec<u64> {
    words.iter().map(|word| word[0]).collect()
}

#[test]
fn columns_are_taken_by_name_or_number_and_rows_in_the_order_of_their_index() {
    const BIG: u64 = (1 << 53) + 1;
    for (file, words, flags) in [
        ("note,id\nx,5\n\"a, \"\"b\"\"; c\",100\n,BIG\n\"1,500\",7", 1, "--column id"),
        ("Export, May\n\nNote; ID \nx;5\na,b;100\n;\n;\"BIG\"\n1.2E+76;7\n", 1, "--column id"),
        ("sep=|\nid|a;b\n5|\n100|\nBIG|\n7|", 1, "--column id"),
        ("\tid\n0\t5\n1\t100\n2\tBIG\n3\t7", 1, "--column id"),
        ("a id\nx 5\nx  100\nx BIG\nx 7", 1, "--column id"),
        ("x,5\nx,100\nx,BIG\nx,7", 1, "--column 2"),
        ("a,b\nx,5\nx,100\nx,BIG\nx,7", 1, "--column 2 --header"),
        ("key,value\n9,5\n9,100\n9,BIG\n9,7", 1, "--column 2"),
        ("b,c,a\n100,\"2,500\",5\n7,,BIG", 2, "--column a,1"),
        ("Leaf Index,id\n8,5\n9,100\n10,BIG\n11,7", 1, "--column id"),
        ("n,id\n3,7\n0,5\n0x2,BIG\n1,100", 1, "--order-by n"),
        ("n,a,b\n2,BIG,7\n1,5,100", 2, "--order-by n --column a,b"),
        (
            r#"[{"id":5,"x":{"id":1}},{"x":[],"id":"100"},{"id":BIG},{"y":0,"id":"0x7"}]"#,
            1,
            "--column id",
        ),
        (r#"[{"n":1,"id":[BIG, 7]}, {"id":["5",100],"n":"0"}]"#, 2, "--column 2 --order-by n"),
        (r#"[[1,"x",BIG,7], [0,"y",5,100]]"#, 2, "--column 3,4 --order-by 1"),
    ] {
        let table = leaves(&file.replace("BIG", &BIG.to_string()), words, flags).expect(file);
        assert_eq!(low_limbs(&table.words), [5, 100, BIG, 7], "{file:?}");
    }
}

#[test]
fn a_wrong_choice_of_columns_or_a_wrong_order_names_its_line_and_cause() {
    let (id, sorted) = ("--column id", "--column id --order-by n");
    for (file, flags, line, cause) in [
        ("who,id\n1,2", "", 1, "give --column: the file's columns are `who`, `id`"),
        ("who,id\n1,2", "--header", 2, "columns are `who`, `id`"),
        ("777,777x\n1,2", "", 1, "columns are 1, 2"),
        ("x777,ok\n1,2", "", 1, "columns are 1, `ok`"),
        (r#"[{"who":777,"id":2}]"#, "", 1, "columns are `who`, `id`"),
        ("who,ids\n1,2", id, 1, "no column `id`, and the file's columns are `who`, `ids`"),
        ("777,777\n1,2", id, 1, "no column `id`"),
        ("1,2", "--column 3", 1, "no column `3`"),
        ("1,2", "--column 0", 1, "no column `0`"),
        ("id,id\n1,2", id, 1, "several columns"),
        ("a,id\n1,2", "--column a,id", 2, "the tree takes 1"),
        ("a,TBD\nb,2", "--column 2", 1, "give --header"),
        ("x,5\na,id\nx,6", id, 1, "above the header"),
        ("id,note\n777,777,\n2,", id, 2, "more cells"),
        ("a,id\n1,2\n3", id, 3, "fewer cells"),
        ("a,id\n1,2\n3,\n4,5", id, 3, "missing"),
        ("a,id\n\"x\ny\",2", id, 2, "quote"),
        ("a,id\n1,\"777,777\"", id, 2, "thousands"),
        ("a,id\n1,7.77E+77", id, 2, "rounded"),
        ("_index,id\n1,5\n0,6", id, 3, "give --order-by 1"),
        ("[{\"id\":5,\"leafIndex\":0},\n{\"id\":5,\"leafIndex\":2}]", id, 2, "give --order-by 2"),
        ("n,id\n0,5\n1,6\n0,7", sorted, 4, "repeats the index of line 2"),
        ("n,id\n3,5\n0,6\n1,7", sorted, 2, "gap between this row's index and that of line 4"),
        ("n,id\n3,5\n2,6", sorted, 3, "must be 0 or 1"),
        ("n,id\n0,5\n-1,6", sorted, 3, "no whole number"),
        ("n,a,b\n0,5,6", "--order-by n", 1, "choose with --column"),
        ("[{\"id\":1},\n{\"ID\":2}]", id, 2, "lacks a chosen field"),
        ("[{\"id\":1},\n{\"id\":2,\"id\":3}]", id, 2, "twice"),
        ("[{\"id\":1},\n777]", id, 2, "mixed"),
        ("[{\"id\":null}]", id, 1, "not a decimal"),
    ] {
        let error = leaves(file, 1, flags).expect_err(file);
        let is_named = error.starts_with(&format!("line {line}: ")) && error.contains(cause);
        assert!(is_named && !error.contains("77"), "{file:?}: {error}");
    }
}

#[test]
fn an_empty_object_is_not_skipped() {
    let error = leaves(r#"[{"id":1},{},{"id":2}]"#, 1, "--column id").unwrap_err();
    assert_eq!(error, "object 2 has no fields");
}

#[test]
fn only_the_levels_of_a_lean_tree_are_an_exported_group() {
    let table = leaves("[ [\"1\", \"2\", 3],\n[4, 3], [\"5\"]]", 1, "").unwrap();
    let levels = Vec::from_iter(table.levels.iter().map(|level| low_limbs(level)));
    assert_eq!((low_limbs(&table.words), levels), (vec![1, 2, 3], vec![vec![4, 3], vec![5]]));
    for file in
        ["[[1,2]]", "[[1,2],[3,4]]", "[[1,2,3],[4]]", "[[1,2],[3],[3]]", "[[1,2],3]", "[[1,2],[]]"]
    {
        leaves(file, 1, "").expect_err(file);
    }
    read("[[1,2],[3]]", 1).expect_err("only a tree takes a group");
}

#[test]
fn no_damage_makes_a_choice_of_columns_panic() {
    let seeds = [
        "n,id,note\n1,5,\"a,b\"\n0,6,\n",
        "[{\"n\":1,\"id\":[5]},{\"n\":0,\"id\":6}]",
        "[[1,2],[3]]",
        "n id\n0 5",
    ];
    let pieces = ["", "\"", "''", ",", "\n", " ", "[", "]", "{}", "é", "9", "\"\""];
    let flags =
        ["", "--column id", "--column 2 --order-by 1", "--order-by n", "--hash-rows x --header"];
    let mut rng = StdRng::seed_from_u64(7);
    for _ in 0..5000 {
        let mut file = Vec::from_iter(seeds.choose(&mut rng).unwrap().chars());
        for _ in 0..rng.random_range(0..4) {
            let at = rng.random_range(0..=file.len());
            let end = file.len().min(at + rng.random_range(0..5));
            file.splice(at..end, pieces.choose(&mut rng).unwrap().chars());
        }
        let _ = leaves(&String::from_iter(file), 1, flags.choose(&mut rng).unwrap());
    }
}
