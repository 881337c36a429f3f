mod workbooks;

use super::*;
use retake_format::Value;

fn declared() -> Vec<NamedValue> {
    vec![
        NamedValue::new("top_speed", 1.0f32),
        NamedValue::new("grip", 1.0f64),
        NamedValue::new("rivals", 5),
        NamedValue::new("rain", false),
        NamedValue::new("driver", "Ada"),
    ]
}

/// The good values as `name=value`, and then the faults.
fn read(sheet: impl AsRef<[u8]>, map: Option<&str>) -> Vec<String> {
    let document = |name: &str, bytes: &[u8]| Document { name: name.into(), bytes: bytes.into() };
    let documents = Documents {
        sheet: document("sheet", sheet.as_ref()),
        map: map.map(|map| document("map", map.as_bytes())),
    };
    let declared = declared();
    let values = match documents.values(&declared) {
        Ok(values) => values,
        Err(error) => return vec![format!("{error:#}")],
    };
    let faults: Vec<_> = values.faults().collect();
    let good = values.into_good().into_iter().map(|it| format!("{}={}", it.name, it.value));
    good.chain(faults).collect()
}

#[test]
fn values_get_the_declared_types() {
    let sheet = "driver,42\nrain,Yes\nrivals,3.0\ngrip,150%\ntop_speed,2";
    let documents = Documents {
        sheet: Document { name: "".into(), bytes: sheet.as_bytes().into() },
        map: None,
    };
    let declared = declared();
    let values = documents.values(&declared).unwrap().into_good().into_iter().map(|it| it.value);
    let expected = [Value::F32(2.0), Value::F64(1.5), Value::Int(3), true.into(), "42".into()];
    assert_eq!(values.collect::<Vec<_>>(), expected);
}

#[test]
fn rows_read_the_same_however_they_are_laid_out() {
    for sheet in [
        "top_speed,80\ngrip,1.25",
        "name,value\ntop_speed,80\ngrip,1.25\n",
        "\u{feff}Handling;\r\n;\r\nName;Value\r\nTop Speed;80\r\n\r\nTyres;\r\nGRIP;1,25\r\n",
        "note,Value,min,Property\nfast,80,0,top-speed\n,1.25,0,grip\n,9,,# grip",
        "Was,Wert,\n,top_speed,80,km/h\n,grip,\"1,25\"",
        "what,how much\ntop_speed,80,0,100\ngrip,1.25\ngrip,1.25",
    ] {
        assert_eq!(read(sheet, None), ["top_speed=80", "grip=1.25"], "{sheet}");
    }
}

#[test]
fn a_faulty_row_is_named_and_the_others_still_count() {
    for (row, fault) in [
        ("gripp,2", "sheet, cell A1: the game has no tweak \"gripp\"; the nearest is \"grip\""),
        ("#REF!,2", "sheet, cell A1: the game has no tweak \"#REF!\""),
        ("grip,fast", "sheet, cell B1, for grip: \"fast\" is not a number"),
        ("grip,NaN", "sheet, cell B1, for grip: \"NaN\" is not a number"),
        ("grip,", "sheet, cell B1, for grip: the cell is empty"),
        ("grip,1,5", "sheet, cell B1: is this 1.5?"),
        ("grip,1\ngrip,2", "sheet, cell B2, for grip: it is 2 here and 1 in B1: keep one"),
        ("top_speed,1e39", "sheet, cell B1, for top_speed: 1e39 is too large"),
        ("rivals,2.5", "sheet, cell B1, for rivals: 2.5 is not a whole number"),
        ("rain,maybe", "sheet, cell B1, for rain: \"maybe\" is not true or false"),
    ] {
        let read = read(format!("{row}\ndriver,Bo"), None);
        assert!(
            matches!(&read[..], [good, it] if good == "driver=Bo" && it.starts_with(fault)),
            "{read:?}"
        );
    }
}

#[test]
fn a_sheet_with_nothing_to_use_says_what_the_game_has() {
    for sheet in ["", "name,value\n", "Just a title"] {
        assert!(read(sheet, None)[0].contains("none of the game's tweaks (top_speed, grip, "));
    }
    assert!(read("speed,2", None)[0].starts_with("sheet, cell A1: the game has no tweak"));
    let many = read(format!("grip,2\n{}", "x,1\n".repeat(25)), None);
    assert_eq!((many.len(), many[11].as_str()), (12, "and 15 more faults"));
}

#[test]
fn a_map_picks_cells_for_one_tweak_or_several() {
    let sheet = "Cars\n\n,2,x\n,,7";
    for map in [
        "B3,top_speed,grip\nC4,rivals",
        "Map\ncell;name\n$b$3;top_speed\n# B1;grip\nB3;grip\n\nC4;rivals",
        "Property,note,Cell\ntop_speed,fast,B3\ngrip,,B3\nrivals,,C4",
    ] {
        assert_eq!(read(sheet, Some(map)), ["top_speed=2", "grip=2", "rivals=7"], "{map}");
    }
    assert_eq!(
        read(sheet, Some("C3,grip\nAB99,rivals\nB3,gri\n3B,rain\nCars!B3,rain\nB3")),
        [
            "sheet, cell C3, for grip: \"x\" is not a number",
            "sheet, cell AB99, for rivals: the cell is empty",
            "map, cell B3: the game has no tweak \"gri\"; the nearest is \"grip\"",
            "map, cell A4: \"3B\" is not a cell, such as B3",
            "map, cell A5: sheet has no tab \"Cars\"",
            "map, cell A6: no tweak's name is beside this cell",
        ]
    );
    assert!(read(sheet, Some("grip"))[0].starts_with("map maps no cell"));
}
