//! The section `tools`.

use super::*;

#[test]
fn descriptions_print_constants_and_parameters_gain_their_unit_or_form() {
    let sandbox = suite(2, &["en", "zh"], GARAGE, GARAGE_BOOK);
    rows(&sandbox, "--deliver tools");
    let tools = sandbox.json("release/tools.json");
    let parameter = |language: &str, tool: usize, name: &str| {
        text(&tools[language][tool]["function"]["parameters"]["properties"][name]["description"])
    };
    assert_eq!(tools["en"][1]["function"]["description"], "Stores a ticket, even one above 180 minutes.");
    assert_eq!(parameter("en", 1, "ticket"), "ticket.time: A whole number of minutes.");
    assert!(
        parameter("en", 2, "amount").starts_with("What is paid. An amount in EUR, with no currency sign")
    );
    assert!(parameter("en", 2, "day").starts_with("A date as YYYY-MM-DD, as in \"20"));
    assert_eq!(parameter("zh", 1, "ticket"), "ticket.time：整数，单位：分钟。");
}

#[test]
fn faults_are_refused_in_any_delivery() {
    let listing = "  list_tickets: Lists the tickets.\n";
    for (old, new, complaint) in [
        (listing, "", "`en` does not describe these tools: `list_tickets`"),
        ("list_tickets:", "list_ticket:", "unknown tool `list_ticket`"),
        ("tools:", "tools:\n  buy: Buys.", "`buy` is not a tool"),
        ("operations:", "operations:\n  pay_back: pay", "`pay_back` is a tool, and no step"),
        ("{amount: What", "{amont: What", "`pay_back` has no parameter `amont`"),
        ("    text: Pays money back.\n", "", "the description of a tool needs `text`"),
        ("Lists the tickets.", "''", "this description says nothing"),
        ("Lists the tickets.", "Lists {{ tickets }}.", "unknown variable `tickets`"),
        (
            "tools:\n  list_tickets: Lists the tickets.",
            "themes: {a: {noun: cars}, b: {noun: vans}}\ntools:\n  list_tickets: Lists {{ theme.noun }}.",
            "the theme `b` of `en` changes the description of a tool",
        ),
    ] {
        let sandbox = garage();
        sandbox.replace("suite/templates/en.yaml", old, new);
        sandbox.refused("check suite", &[complaint, "en.yaml"]);
    }
}

#[test]
fn a_name_in_any_text_of_a_conversation_rules_out_a_variant_in_every_delivery() {
    for (old, new) in [
        ("Lists the tickets.", "Lists the tickets, such as that of \"K7\"."),
        ("rules:", "rules:\n  taxi: '{% if deliver == \"turns\" %}\"K7\" is a taxi.{% endif %}'"),
        ("tools:", "conversation: {closing: 'Now \"K7\" drives off.'}\ntools:"),
    ] {
        let sandbox = garage();
        add_to(
            &sandbox,
            "suite/suite.yaml",
            "variants:\n  - {base: asked, transform: rename, mapping: {Car: {K7: Q5}}}\n",
        );
        sandbox.ok("check suite");
        sandbox.replace("suite/templates/en.yaml", old, new);
        for delivery in ["prompt", "tools"] {
            sandbox.refused(&format!("build suite --out release --deliver {delivery}"), &["K7"]);
        }
    }
}
