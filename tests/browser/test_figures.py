"""The figures are those of `score --json`, and lead to the rows that they count."""

import re

from mocks import right, slipping, wrong_at
from reading import interval, percent, table, texts, wanted_cells


def points(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−")


def test_the_leaderboard_ranks_runs_with_their_intervals(visit, three):
    page = visit(three)
    ranked = sorted(enumerate(three.runs, 1), key=lambda numbered: -numbered[1]["passed"])
    assert ranked[0][0] == 2
    for shown, (number, run) in zip(table(page, "#leaderboard"), ranked, strict=True):
        others = set().union(*(three.failing(other) for other in {1, 2, 3} - {number}))
        assert shown["Run"] == f"#{number}{run['label']}"
        assert shown["Score"] == percent(run["passed"] / run["total"])
        assert shown["95% interval"] == interval(run["interval"])
        assert shown["Only it fails"].split()[0] == str(len(three.failing(number) - others))
    assert "Reading: strict" in page.inner_text("#scope")


def test_the_best_baseline_stands_under_the_runs(visit, three):
    page = visit(three)
    best = three.runs[0]["best_baseline"]
    shown = dict(zip(texts(page, "#leaderboard th"), texts(page, "#leaderboard tfoot td"), strict=True))
    assert shown["Run"] == "Best baseline"
    assert (shown["Score"], shown["Passed"]) == (percent(best["passed"] / 60), f"{best['passed']}/60")
    track, fill = (page.locator(f"#leaderboard tfoot .{part}").bounding_box()["width"] for part in ("track", "fill"))
    assert abs(fill / track - best["passed"] / 60) < 0.01
    remark = page.inner_text("#leaderboard .remark")
    assert re.match(rf"The best baseline is {best['name']} \(.*\), tried on the 60 scenarios", remark)


def test_the_page_says_when_the_baseline_saw_only_the_first_scenarios(visit, score, release):
    large = release("generate", "patch-contracts@1.0.0", "--count=1100", "--steps=1", "--format=jsonl")
    report = score(large, {"right": right})
    page = visit(report)
    assert "tried on the first 1,000 scenarios" in page.inner_text("#leaderboard .remark")
    assert f"{report.json['interval']['bases']:,} independent bases" in page.inner_text("#scope")


def test_each_pair_is_compared_with_the_better_run_first(visit, three):
    page = visit(three)
    behind, _, ahead = three.json["comparisons"]
    shown = {(row["Run A"][:2], row["Run B"][:2]): row for row in table(page, "#pairs")}
    assert len(shown) == 3
    assert shown["#2", "#3"]["A less B"] == points(ahead["difference"])
    assert shown["#2", "#3"]["95% interval"] == f"{points(ahead['low'])} to {points(ahead['high'])}"
    turned = shown["#2", "#1"]
    assert turned["95% interval"] == f"{points(-behind['high'])} to {points(-behind['low'])}"
    assert (turned["p"], turned["Finding"]) == ("< 0.001", "#2 is ahead")
    repeats = shown.get(("#1", "#3")) or shown["#3", "#1"]
    assert (repeats["p"], repeats["Finding"]) == (f"{three.json['comparisons'][1]['p']:.3f}", "not told apart")

    page.select_option("#against", "1")
    page.reload()
    assert [row["Run A"][:2] for row in table(page, "#pairs")] == ["#1", "#1"]
    page.locator("#pairs tbody tr").first.locator("a").last.click()
    assert wanted_cells(page) == {(id, "mock-small 1") for id in three.failing(1) - three.failing(2)}
    assert page.inner_text("#position").endswith(f"of {behind['only_b_passes']}")


def test_repeats_give_pass_k(visit, three):
    (repeats,) = three.json["repeats"]
    expected = [f"pass^{one['k']}{percent(one['rate'])}" for one in repeats["pass_k"]]
    assert texts(visit(three), "#headlines .line") == expected


def test_the_curve_has_each_bin_and_the_half_length(visit, three):
    page = visit(three)
    curves = [run["length_curve"] for run in three.runs]
    assert [curve["half_lies"] for curve in curves] == ["within", "beyond", "within"]
    halves = [f"falls to 50% at {curve['half_length']:.1f} steps" for curve in curves[::2]]
    assert texts(page, ".halves li > :last-child") == [halves[0], "never falls to 50%", halves[1]]
    heights = page.eval_on_selector_all(".curve circle", "dots => dots.map(dot => parseFloat(dot.getAttribute('cy')))")
    bins = [one for curve in curves for one in curve["bins"]]
    assert [round(100 - height, 6) for height in heights] == [round(100 * b["passed"] / b["total"], 6) for b in bins]
    page.locator(".curve circle").last.click()
    assert page.inner_text("#position").endswith(f"of {bins[-1]['total']}")


def test_charts_have_intervals_and_the_first_wrong_step(visit, three):
    page = visit(three, "#expanded=wrong")
    for chart in ["language", "family"]:
        rates = [run[f"by_{chart}"][name] for name in three.runs[0][f"by_{chart}"] for run in three.runs]
        assert texts(page, f"#chart-{chart} .figure.quiet") == [interval(rate) for rate in rates]
        assert page.locator(f"#chart-{chart} .whisker").count() == len(rates)
    wrong = three.runs[0]["first_wrong_step"]
    shown = [text for text in texts(page, "#chart-wrong .figure")[::3] if text != "none"]
    assert shown == [f"{one['responses']}/{one['reached']}" for one in wrong["bins"] if one["reached"]]
    assert f"step {wrong['median']:g} in #1" in page.inner_text("#chart-wrong .remark")


def test_every_bar_lists_as_many_responses_as_it_counts(visit, score, release, three, patches):
    varied = score(release("build", "reservation-replay"), {"mock": slipping(0.1)})
    charted = set()
    for report in [three, patches, varied]:
        bars = visit(report, "#expanded=wrong+steps+mistake+format+family").evaluate("""() =>
            [...document.querySelectorAll("#charts a.line")].map((bar) => {
                bar.click();
                const figure = bar.querySelector(".figure").textContent;
                return [bar.closest(".card").id, bar.title, figure, document.getElementById("position").textContent];
            })""")
        for chart, title, figure, position in bars:
            counts = [int(count) for count in re.findall(r"\d+", figure)] or [0]
            is_rate = chart in ["chart-language", "chart-family", "chart-steps"] or "passed" in title
            listed = int(position.split()[-1]) if position.startswith("Response") else 0
            assert listed == counts[-1 if is_rate else 0], title
            charted.add(chart.removeprefix("chart-"))
    assert charted == {"language", "family", "steps", "wrong", "mistake", "format", "origin", "split"}


def test_a_void_run_has_no_figure(visit, score, replay):
    def broken(row):
        return (
            {"error": "HTTP 500"} if row is replay.rows[4] else wrong_at(row, 0) if "-zh" in row["id"] else right(row)
        )

    page = visit(score(replay, {"broken": broken, "sound": slipping(0.02)}))
    void = table(page, "#leaderboard")[1]
    assert [text for text in void.values() if text] == ["#1broken", "void", "1 error"]
    assert set(texts(page, "#charts a[title*=broken] .figure")) == {"void"}
    assert page.locator(".curve g").count() == 1 and table(page, "#pairs") == []
    page.select_option("#run", "1")
    page.select_option("#verdict", "pass")
    assert " of " not in page.inner_text("#range") + page.inner_text("#position")
    page.click("#leaderboard a.error")
    assert (page.inner_text("#row-id"), page.inner_text("#response")) == (replay.rows[4]["id"], "HTTP 500")

    alone = visit(score(replay, {"broken": broken}))
    assert "%" not in alone.inner_text("#leaderboard tbody") + alone.inner_text("#charts")
