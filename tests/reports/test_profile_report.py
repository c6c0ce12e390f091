"""cafetto report on made-up profiles."""

import json
import random
import sys

import pytest
from harness import run, succeed
from samples import halo_profile, image_profile, ring, site, traffic, write_profile

from cafetto.errors import Error
from cafetto.report import advice, perfetto, profile, profile_charts, profile_page
from cafetto.report.profile_page import Charts
from cafetto.report.timeline import resampled


def read(tmp_path, records):
    return profile.read(write_profile(tmp_path / "p", records))


def test_summary_needs_only_the_standard_library(cafetto, tmp_path):
    write_profile(tmp_path / "p", [halo_profile(image, 3) for image in (1, 2, 3)])
    launcher = cafetto.prefix / "share/cafetto/python/launch.py"
    command = [sys.executable, "-BS", launcher, "report", "p"]
    done = succeed(command, cwd=tmp_path)
    assert "the page has no charts" in done.stderr and "no module matplotlib" in done.stderr
    assert "Costliest lines" in (tmp_path / "p/report.html").read_text()
    lines = done.stdout.split("\n")
    assert lines[0] == "Profile of solver: 3 images on 1 node, 1.00 s"
    assert lines[1].startswith("Time: 60% computing, 10% transfer, 30% waiting.")
    assert lines[1].endswith("Image 1 computes longest: 800 ms, which is 33% above the mean.")
    assert lines[4].split() == ["30%", "solver.f90:11", "sync", "images", "300", "statement", "11"]
    assert lines[5].split()[:6] == ["10%", "solver.f90:10", "put", "600", "2.34", "MiB"]
    assert lines[-2] == "Wrote p/report.html, p/report.perfetto.json"


def test_missing_and_failed_images_are_named(tmp_path):
    records = [halo_profile(image, 5) for image in range(1, 6)]
    records[3]["ending"] = "error"
    folder = write_profile(tmp_path / "p", records)
    for killed in (1, 2, 5):
        (folder / f"image-{killed}.json").unlink()
    summary = profile_page.build(profile.read(folder), "trace", Charts()).summary
    assert "There is no profile of images 1-2, 5" in summary
    assert "ended in an error, on image 4" in summary
    assert "50% computing" in summary


def test_traffic_follows_the_data(tmp_path):
    records = [
        image_profile(1, 3, [], [traffic(2, puts=1), traffic(3, gets=2), traffic(1, puts=9)]),
        image_profile(2, 3, [], [traffic(1, gets=4), traffic(0, puts=8)]),
    ]
    merged = read(tmp_path, records)
    assert merged.flows == {(1, 2): 5 * 4096, (3, 1): 2 * 4096}
    assert merged.pooled_bytes == 8 * 4096


def test_charts_show_the_traffic_and_the_times(tmp_path):
    merged = read(tmp_path, [halo_profile(image, 3) for image in (1, 2, 3)])
    matrix = profile_charts.traffic(merged).axes[0]
    assert {label.get_position(): label.get_text() for label in matrix.texts} == {
        (target, source): "400 KiB" for source, target in merged.flows
    }
    computing, transfer, waiting = profile_charts.balance(merged).axes[0].containers
    assert [bar.get_height() for bar in computing] == pytest.approx([0.8, 0.5, 0.5])
    assert (transfer[0].get_y(), waiting[0].get_y()) == pytest.approx((0.8, 0.9))


def test_charts_of_many_images_keep_the_totals_and_the_busiest(tmp_path):
    records = [image_profile(image, 1000, [site("sync all", 1, 1, 0.5)]) for image in (1, 3, 1000)]
    records[0]["traffic"] = [traffic(999, puts=1), traffic(1000, puts=2)]
    records[1]["sites"][0]["seconds"] = 0
    for record in records:
        (tmp_path / f"image-{record['image']}.json").write_text(json.dumps(record))
    merged = profile.read(tmp_path)
    cells = profile_charts.traffic(merged).axes[0].images[0].get_array()
    assert (cells.shape, cells[0, -1], cells.sum()) == ((125, 125), 3 * 4096, 3 * 4096)
    computing = profile_charts.balance(merged).axes[0].containers[0]
    assert [(bar.get_x(), bar.get_height()) for bar in computing] == [(0.5, 1), (992.5, 0.5)]
    rows = profile_charts.timeline(merged).axes[0]
    assert rows.get_yticklabels()[-1].get_text() == "993-1000"
    assert [label.get_text() for label in rows.texts] == [" no profile"] * 30


def test_sites_merge_by_line_or_without_lines_by_address(tmp_path):
    sites = [site("get", line, 1, 0.1, address=at) for line in (7, 0) for at in ("a+1", "a+2")]
    lines = read(tmp_path, [image_profile(1, 1, sites)]).lines
    assert [(line.place, line.count) for line in lines] == [
        ("solver.f90:7", 2),
        ("a+1", 1),
        ("a+2", 1),
    ]


def test_overestimated_times_do_not_exceed_the_run(tmp_path):
    sites = [site("get", 1, 1, 1.5), site("sync all", 2, 1, 0.5)]
    [image] = read(tmp_path, [image_profile(1, 1, sites)]).images
    assert image.spent == {"computing": 0, "transfer": 0.75, "waiting": 0.25}


@pytest.mark.parametrize(("delay", "start"), [(0.25, 0.25), (3600, 0)])
def test_starts_count_unless_the_clocks_differ(tmp_path, delay, start):
    records = [image_profile(1, 2, []), image_profile(2, 2, [], start_unix=1.7e9 + delay)]
    assert read(tmp_path, records).images[1].start == start


def test_resampling_keeps_the_time_of_each_category(tmp_path):
    [image] = read(tmp_path, [image_profile(1, 1, [])]).images
    chance = random.Random(1)
    for _ in range(200):
        image.start, image.seconds = chance.random(), chance.uniform(0.1, 3)
        whole, rest = divmod(image.seconds, image.bin_seconds)
        widths = [image.bin_seconds] * int(whole) + [rest]
        image.bins = {c: [chance.uniform(0, w / 2) for w in widths] for c in profile.CATEGORIES}
        columns = chance.randint(1, 40)
        shares = resampled(image, 4 / columns, columns)
        totals = {category: sum(bins) for category, bins in image.bins.items()}
        for category, total in (totals | {"running": image.seconds}).items():
            assert sum(shares[category]) * 4 / columns == pytest.approx(total)


def test_trace_has_spans_and_counters_in_microseconds(tmp_path):
    records = [halo_profile(1, 2), halo_profile(2, 2) | {"start_unix": 1.7e9 + 0.5}]
    events = json.loads(perfetto.trace(read(tmp_path, records)))["traceEvents"]
    events = [event for event in events if event["pid"] == 2]
    spans = [(e["name"], e["ts"], e["dur"]) for e in events if e["ph"] == "X"]
    assert spans == [
        ("put at solver.f90:10", 5e5, 500),
        ("sync images at solver.f90:11", 6e5, 4000),
    ]
    counters = [event["args"] for event in events if event["ph"] == "C"]
    assert counters[0] == counters[-1] == {"transfer": 0, "waiting": 0}
    assert counters[-2] == {"transfer": 10, "waiting": 40}


def test_two_runs_are_not_mixed(tmp_path):
    with pytest.raises(Error, match=r"image-2\.json: run differs from that of image-1\.json"):
        read(tmp_path, [halo_profile(1, 2), halo_profile(2, 2) | {"run": "01d"}])


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (".", 1, "holds no profile"),
        ("nowhere", 1, "nowhere: No such file"),
        ("p/image-1.json", 2, "give its folder, p"),
        ("p -o p/image-1.json", 1, "will not write a page over results"),
    ],
)
def test_misuse(cafetto, tmp_path, words, status, cause):
    write_profile(tmp_path / "p", [image_profile(1, 1, [])])
    done = run([cafetto.tool("cafetto"), "report", *words.split()], cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["p", "image-1.json"]


def test_one_piece_of_advice_names_all_its_lines(tmp_path):
    sites = [site("get", line, 10**5, line / 10, 8, [2]) for line in (1, 2, 3)]
    summary = profile_page.build(
        read(tmp_path, [image_profile(1, 2, sites)]), "trace", Charts()
    ).summary
    assert summary.count("solver.f90:3: Element-wise") == summary.count("Element-wise") == 1
    assert "goes for solver.f90:2 (20%), solver.f90:1 (10%)." in " ".join(summary.split())


IMAGES = 8


def others(image):
    return [other for other in range(1, IMAGES + 1) if other != image]


def shifted(image):
    return others(image)[image - 1 :] + others(image)[: image - 1]


def gets(count=100_000, seconds=0.3, size=8, syncs=100, targets=lambda image: ring(image, IMAGES)):
    return lambda i: (
        [site("get", 1, count, seconds, size, targets(i)), site("sync images", 2, syncs, 0.1)],
        [],
    )


def barriers(count=1000, seconds=0.3, partners=lambda image: ring(image, IMAGES), also=()):
    def record(image):
        # At the end, image 1 fetches everyone's result.
        rare = set(others(1)) - set(partners(1)) if image == 1 else ()
        flows = [traffic(p, puts=count) for p in partners(image)] + [
            traffic(p, gets=1) for p in rare
        ]
        return [site("sync all", 1, count, seconds), *also], flows

    return record


def allocations(count=1000, seconds=0.1, freed=1000, barrier=0):
    sites = [site("allocate", 1, count, seconds), site("end of allocate", 1, count, barrier)]
    return lambda _: ([*sites, site("deallocate", 2, freed, seconds)], [])


def late_allocations(_):
    waiting = site("allocate", 1, 1000, 0.4) | {"least_seconds": 1e-6}
    return [waiting, site("deallocate", 2, 1000, 0.001)], []


HABITS = {
    "element-wise": (gets(), "Element-wise gets"),
    "element-wise but cheap": (gets(seconds=0.01), None),
    "element-wise but local": (gets(targets=lambda image: []), None),
    "sections": (gets(size=4096), None),
    "a halo of one number": (gets(syncs=50_000), None),
    "a number from each of many": (gets(syncs=10_000, targets=shifted), None),
    "barriers in a ring": (barriers(), "SYNC ALL"),
    "cheap barriers": (barriers(seconds=0.01), None),
    "few barriers": (barriers(count=5), None),
    "barriers in an all-to-all": (barriers(partners=others), None),
    "barriers around one hub": (barriers(partners=lambda image: [1] * (image > 1)), None),
    "barriers without traffic": (barriers(partners=lambda image: []), None),
    "barriers in teams": (barriers(also=[site("change team", 2, 1, 0)]), None),
    "all in the same order": (gets(size=4096, targets=others), "Every image"),
    "all at one image": (gets(size=4096, targets=lambda image: [1] * (image > 1)), "Every image"),
    "the same order but cheap": (gets(size=4096, seconds=0.01, targets=others), None),
    "round the ring": (gets(size=4096, targets=shifted), None),
    "temporaries": (allocations(), "Allocation"),
    "temporaries that cost in their barrier": (allocations(seconds=0, barrier=0.1), "Allocation"),
    "temporaries that wait for a late image": (late_allocations, None),
    "cheap temporaries": (allocations(seconds=0.001), None),
    "one large allocation": (allocations(count=1, freed=1), None),
    "many that are kept": (allocations(freed=1), None),
}


@pytest.mark.parametrize("habit", HABITS)
def test_advice_is_given_only_where_deserved(tmp_path, habit):
    record, title = HABITS[habit]
    records = [image_profile(image, IMAGES, *record(image)) for image in range(1, IMAGES + 1)]
    given = advice.advise(read(tmp_path, records))
    assert [(a.title[: len(title or "")], a.line.number) for a in given] == [(title, 1)] * bool(
        title
    )
