//! Any value that serde can hold comes back from a save as it was.

use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::rig::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Metres(u16);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(i32),
    Word(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Empty,
    Full {
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        extra: Option<bool>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Value {
    Unit,
    Numbers(bool, u8, i8, u16, i16, u32, i32, u64, i64, char),
    Wide { low: i128, high: u128 },
    Floats(f32, f64),
    Text(String),
    Bytes(std::ffi::CString),
    Options(Option<Option<Marker>>, Option<()>),
    Run(Vec<Metres>, [u8; 3], ()),
    Mixed(Vec<Untagged>),
    Tagged(Tagged),
    List(Vec<Value>),
    Map(BTreeMap<(i8, bool), Value>),
    Boxed(Box<Value>),
    Tiles(Vec<u8>),
    Depths(Vec<f32>),
    Tables(HashSet<u32>, HashMap<u32, u32>),
    Sailor { gone: String, gold: u8, name: String },
}

/// What a later version of the game has made of a `Value`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Later {
    Sailor {
        name: Option<String>,
        gold: u64,
        #[serde(default)]
        added: u8,
    },
    Floats((f32,)),
    Text(u8),
}

fn any_value() -> impl Strategy<Value = Value> {
    use prop::collection::{btree_map, vec};
    let word = || vec(any::<char>(), 0..4).prop_map(String::from_iter);
    let untagged =
        prop_oneof![any::<i32>().prop_map(Untagged::Number), word().prop_map(Untagged::Word)];
    let leaf = prop_oneof![
        Just(Value::Unit),
        Just(Value::Floats(f32::INFINITY, -0.0)),
        Just(Value::Bytes(c"ahoy".into())),
        Just(Value::Tagged(Tagged::Empty)),
        any::<(bool, u8, i8, u16, i16, u32, i32, u64, i64, char)>().prop_map(
            |(a, b, c, d, e, f, g, h, i, j)| { Value::Numbers(a, b, c, d, e, f, g, h, i, j) }
        ),
        any::<(i128, u128)>().prop_map(|(low, high)| Value::Wide { low, high }),
        any::<(f32, f64)>().prop_map(|(one, other)| Value::Floats(one, other)),
        word().prop_map(Value::Text),
        any::<(Option<Option<()>>, Option<()>)>()
            .prop_map(|(deep, unit)| Value::Options(deep.map(|it| it.map(|()| Marker)), unit)),
        (vec(any::<u16>().prop_map(Metres), 0..9), any::<[u8; 3]>())
            .prop_map(|(run, array)| Value::Run(run, array, ())),
        vec(untagged, 0..6).prop_map(Value::Mixed),
        (btree_map(word(), any::<u8>(), 0..3), any::<Option<bool>>())
            .prop_map(|(rest, extra)| Value::Tagged(Tagged::Full { rest, extra })),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::List),
            btree_map(any::<(i8, bool)>(), inner.clone(), 0..4).prop_map(Value::Map),
            inner.prop_map(|it| Value::Boxed(Box::new(it))),
        ]
    })
}

/// Saves or loads its value as it starts.
#[derive(Clone)]
struct Keeper<T> {
    value: Option<T>,
    error: Option<String>,
}

impl<T: Clone + Serialize + DeserializeOwned + 'static> Game for Keeper<T> {
    const STATE: State<Self> = State::part(&|keeper: &mut Self| &mut keeper.value);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let request = if self.value.is_some() { cx.save("it") } else { cx.load_save("it") };
        request.then(|keeper, _, outcome| keeper.error = outcome.err().map(|it| it.to_string()));
        Ok(())
    }
}

fn saved_and_loaded<U>(value: Value) -> Result<U, String>
where
    U: Clone + Serialize + DeserializeOwned + 'static,
{
    let saver = Harness::new(Keeper { value: Some(value), error: None });
    saver.game().error.clone().map_or(Ok(()), Err)?;
    let loader =
        Harness::with_saves(Keeper { value: None, error: None }, Settings::new(), saver.saves());
    let Keeper { value, error } = loader.finish().0;
    value.ok_or_else(|| error.unwrap())
}

fn checksum_of(value: Value) -> u64 {
    let keeper = Keeper { value: Some(value), error: None };
    Simulation::start(keeper, Settings::new()).unwrap().checksum().unwrap()
}

type Runs = (Vec<u8>, Vec<i32>, Vec<u128>, Vec<f64>, HashSet<u8>);

/// Its fields lie at several depths, and it has runs of numbers of each width.
#[derive(Clone, Serialize, Deserialize)]
struct Nest<T> {
    value: Value,
    runs: Runs,
    #[serde(with = "saved::local")]
    own: u8,
    actions: Actions<u8>,
    inner: T,
}

/// A match sums the state of a clone as it is, and that of a pair from its encoded form.
#[derive(Clone)]
struct Summed<const IS_CLONED: bool>(Nest<Nest<Nest<()>>>);

impl<const IS_CLONED: bool> Game for Summed<IS_CLONED> {
    const STATE: State<Self> = match IS_CLONED {
        true => State::part(&|it: &mut Self| &mut it.0),
        false => State::pair(&(|it: &Self| it.0.clone(), |_: &mut Self, _| Ok(()))),
    };
}

/// The recording of a match of one tick, which holds the checksum and its digest of the fields.
fn match_of<G: Game>(game: G) -> Vec<u8> {
    struct Outer<G>(Option<G>, Vec<u8>);

    impl<G: Game> Game for Outer<G> {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            let mut rollback = host::Rollback::start(self.0.take().unwrap(), &Settings::new(), cx)?;
            rollback.record(cx)?;
            rollback.tick(None)?;
            rollback.confirm()?;
            self.1 = rollback.recording().unwrap();
            Ok(())
        }
    }

    Harness::new(Outer(Some(game), Vec::new())).finish().0.1
}

fn nest<T>(value: &Value, numbers: &[u8], own: u8, inner: T) -> Nest<T> {
    fn all<N>(numbers: &[u8], widen: fn(u8) -> N) -> Vec<N> {
        numbers.iter().copied().map(widen).collect()
    }
    let (signed, wide) =
        (all(numbers, |it| -i32::from(it)), all(numbers, |it| u128::from(it) << 60));
    let floats = all(numbers, |it| f64::from(it % 3) / f64::from(it % 2));
    let runs = (numbers.to_vec(), signed, wide, floats, numbers.iter().copied().collect());
    Nest {
        value: value.clone(),
        runs,
        own,
        actions: Actions::new(Bindings::new().with(1, Key::KeyA)),
        inner,
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_state_has_one_checksum_whether_or_not_it_is_encoded_and_its_local_fields_do_not_count(
        value in any_value(),
        numbers in prop::collection::vec(any::<u8>(), 0..20),
    ) {
        let state = |own| {
            let innermost = nest(&Value::Unit, &[], own, ());
            nest(&value, &numbers, own, nest(&Value::Unit, &numbers, own, innermost))
        };
        prop_assert!(match_of(Summed::<true>(state(1))) == match_of(Summed::<false>(state(2))));
    }

    #[test]
    fn any_value_comes_back_from_a_save(value in any_value()) {
        prop_assert_eq!(saved_and_loaded(value.clone()), Ok(value));
    }

    #[test]
    fn values_that_differ_have_different_checksums(one in any_value(), other in any_value()) {
        prop_assert_eq!(checksum_of(one.clone()) == checksum_of(other.clone()), one == other);
    }
}

#[test]
fn a_nan_and_millions_of_tiles_are_saved() {
    let loaded = saved_and_loaded(Value::Floats(f32::NAN, 0.0));
    assert!(matches!(loaded, Ok(Value::Floats(number, _)) if number.is_nan()));
    let tiles = Value::Tiles((0..2_500_000_u32).map(|it| (it % 251) as u8).collect());
    assert!(saved_and_loaded(tiles.clone()) == Ok(tiles));
}

#[test]
fn fields_can_come_and_go_and_numbers_can_grow() {
    let old = Value::Sailor { gone: "x".into(), gold: 9, name: "Pip".into() };
    assert_eq!(
        saved_and_loaded(old),
        Ok(Later::Sailor { name: Some("Pip".into()), gold: 9, added: 0 })
    );
    for (value, cause) in [
        (Value::Floats(1.0, 2.0), "longer than its type"),
        (Value::Text("9".into()), "expected u8"),
        (Value::Unit, "unknown variant `Unit`"),
    ] {
        assert!(saved_and_loaded::<Later>(value).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_value_that_is_nested_too_deep_is_refused_when_it_is_saved() {
    let nested = |depth| (0..depth).fold(Value::Unit, |inner, _| Value::Boxed(Box::new(inner)));
    assert_eq!(saved_and_loaded(nested(300)), Ok(nested(300)));
    assert!(saved_and_loaded::<Value>(nested(500)).unwrap_err().contains("400 deep"));
}

#[test]
fn a_checksum_depends_on_neither_the_order_of_a_hash_table_nor_the_bits_of_a_nan() {
    let tables = || {
        let map: HashMap<u32, u32> = (0..50).map(|it| (it, it * it)).collect();
        Value::Tables(map.keys().copied().collect(), map)
    };
    assert_eq!(checksum_of(tables()), checksum_of(tables()));
    assert_eq!(
        checksum_of(Value::Depths(vec![f32::NAN])),
        checksum_of(Value::Depths(vec![-f32::NAN]))
    );
    assert_ne!(checksum_of(Value::Tiles(vec![1, 2])), checksum_of(Value::Tiles(vec![2, 1])));
}
