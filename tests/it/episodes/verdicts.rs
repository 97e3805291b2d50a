//! Which episodes pass, and what is said of those that do not.

use scenc::Verdict;

use super::*;
use crate::support::assert_holds;

fn outcome(episode: &Episode) -> (Verdict, Option<usize>, Vec<String>) {
    let diagnosis = episode.diagnosis();
    (diagnosis.verdict, diagnosis.turn, diagnosis.mistakes)
}

#[test]
fn other_calls_pass_even_through_a_broken_invariant_and_in_another_order() {
    let mut episode = story();
    call(&mut episode, "delete", json!({"owner": "ann"}));
    call(&mut episode, "write_to", json!({"owner": "bo"}));
    assert_eq!(call(&mut episode, "put", json!({"owner": "bo", "balance": 99})), Value::Null);
    call(&mut episode, "put", json!({"owner": "bo", "balance": 10}));
    call(&mut episode, "put", json!({"owner": "ann", "balance": 5}));
    assert_eq!(call(&mut episode, "list_accounts", "{}")[0]["owner"], "bo");
    say(&mut episode, r#"{"result":"OPENED"}"#);
    // The next turn has the reference's order, and its event has happened.
    assert_eq!(call(&mut episode, "list_accounts", "{}")[0]["owner"], "ann");
    assert_eq!(call(&mut episode, "quote", json!({"on": "2027-03-02", "price": "1.25"})), "1.25");
    play(&mut episode, 2..=5);
    assert_eq!(outcome(&episode), (Verdict::Parse, Some(6), vec![]), "it is not over");
    play(&mut episode, 6..=6);
    let diagnosis = episode.diagnosis();
    assert_eq!((diagnosis.verdict, diagnosis.partial_reward), (Verdict::Pass, 1.0));
    assert_eq!((diagnosis.calls, diagnosis.reference_calls), (10, 10));
}

#[test]
fn a_wrong_state_ends_the_episode_though_the_reply_is_right() {
    let mut episode = story();
    call(&mut episode, "put", json!({"owner": "bo", "balance": 10}));
    assert!(episode.step(&json!(r#"{"result": "OPENED"}"#)).is_empty());
    assert_eq!(outcome(&episode), (Verdict::Value, Some(1), vec!["no-letter".into()]));
    assert_eq!(
        episode.diagnosis().problem,
        r#"turn 1, `open("bo")`: after its calls, `letters[0]` should be "bo", and is nothing"#
    );
    assert_eq!(episode.diagnosis().partial_reward, 0.0);
}

#[test]
fn a_mistake_is_named_only_where_it_gives_that_state() {
    let mut episode = story();
    play(&mut episode, 1..=2);
    let mut other = episode.clone();
    say(&mut episode, r#"{"result": "TOO_POOR"}"#);
    assert_eq!(outcome(&episode), (Verdict::Value, Some(3), vec!["keeps-one".into()]));
    assert_eq!((episode.diagnosis().step, episode.diagnosis().partial_reward), (Some(3), 0.25));

    call(&mut other, "transfer", json!({"payer": "ann", "payee": "bo", "amount": 4}));
    say(&mut other, r#"{"result": "TOO_POOR"}"#);
    assert_eq!(outcome(&other), (Verdict::Value, Some(3), vec![]));
    assert_eq!(other.diagnosis().path.unwrap(), r#"accounts[owner="ann"].balance"#);
}

#[test]
fn a_change_that_nobody_asked_for_fails() {
    let mut episode = story();
    play(&mut episode, 1..=1);
    call(&mut episode, "put", json!({"owner": "bo", "balance": 10, "note": ""}));
    say(&mut episode, "{}");
    assert_eq!(outcome(&episode), (Verdict::Value, Some(2), vec![]));
}

#[test]
fn each_reply_is_judged_strictly() {
    let mut start = story();
    play(&mut start, 1..=3);
    let wrong = [
        ("{}", Verdict::Schema),
        (r#"{"result": "TOO_POOR", "why": ""}"#, Verdict::Schema),
        (r#"{"result": "PAID"}"#, Verdict::Value),
        ("Sorry, I cannot.", Verdict::Parse),
    ];
    for (reply, verdict) in wrong {
        let mut episode = start.clone();
        say(&mut episode, reply);
        assert!(episode.is_over());
        assert_eq!(outcome(&episode), (verdict, Some(4), vec![]));
    }
}

#[test]
fn a_reply_that_only_the_final_reading_passes_does_not_end_the_episode() {
    for (reading, expected) in
        [(ReadMode::Strict, (Verdict::Parse, Some(2))), (ReadMode::Final, (Verdict::Pass, None))]
    {
        let mut episode = episode_of(&bank(), "", reading);
        play(&mut episode, 1..=1);
        say(&mut episode, "Noted. {}");
        play(&mut episode, 3..=6);
        assert_eq!(outcome(&episode), (expected.0, expected.1, vec![]));
    }
}

#[test]
fn without_tools_every_turn_is_played_and_the_first_wrong_one_counts() {
    let start = episode_of(&bank(), "--deliver turns", ReadMode::Strict);
    assert!(start.tools().is_empty());
    let after = |third: &str, last: &str| {
        let mut episode = start.clone();
        for reply in [r#"{"result": "OPENED"}"#, "{}", third, r#"{"result": "TOO_POOR"}"#, "{}", last] {
            assert!(!episode.is_over());
            say(&mut episode, reply);
        }
        assert!(episode.is_over());
        outcome(&episode)
    };
    assert_eq!(after(r#"{"result": "PAID"}"#, r#"{"answer": 15}"#), (Verdict::Pass, None, vec![]));
    assert_eq!(
        after(r#"{"result": "TOO_POOR"}"#, r#"{"answer": 15}"#),
        (Verdict::Value, Some(3), vec!["keeps-one".into()])
    );
    assert_eq!(
        after(r#"{"result": "PAID"}"#, r#"{"answer": 11}"#),
        (Verdict::Value, Some(6), vec!["keeps-one".into()])
    );
}

#[test]
fn an_event_starts_a_turn_of_several_steps() {
    let mut episode = episode_of(&bank(), "--steps-per-turn 3", ReadMode::Strict);
    call(&mut episode, "put", json!({"owner": "bo", "balance": 10}));
    call(&mut episode, "write_to", json!({"owner": "bo"}));
    say(&mut episode, r#"{"result": ["OPENED"]}"#);
    assert_holds(text(&episode.messages().last().unwrap()["content"]), &["night passes", "pays 5", "pays 1"]);
    call(&mut episode, "transfer", json!({"payer": "ann", "payee": "bo", "amount": 5}));
    say(&mut episode, r#"{"result": ["PAID", "TOO_POOR"]}"#);
    play(&mut episode, 5..=6);
    assert_eq!(outcome(&episode), (Verdict::Pass, None, vec![]));
}
