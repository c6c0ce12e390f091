"""The pages as Chromium shows them."""

import html
import json
import os
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
import samples
from harness import succeed
from toolchains import required

AWKWARD = '</title><script>x("&amp;")</script><video src=a> $_^$'


def look_at(pages, tmp_path):
    """For each page, what inspect_pages.html sees on a wide and on a narrow screen."""
    query = urlencode([("page", page.as_uri()) for page in pages])
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files"),
        *["--no-sandbox"] * (os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'browser'}",
    ]
    inspector = Path(__file__).with_name("inspect_pages.html").as_uri()
    dom = succeed([required("chromium"), *flags, "--dump-dom", f"{inspector}?{query}"]).stdout
    seen = json.loads(html.unescape(re.search('<pre id="seen">(.*?)</pre>', dom, re.S)[1]))
    for view in seen.values():
        assert view["overflow"] == 0
        assert not {"script", "video", "link"} & set(view["tags"])
        assert set(view["sources"]) <= {"data:"}
    return [seen[f"{page.as_uri()} 1200"] for page in pages]


def test_profile_pages(cafetto, tmp_path):
    awkward = dict.fromkeys(("source", "function", "file"), AWKWARD + "\x1b[2J")
    small = [samples.halo_profile(image, 3, **awkward) | {"host": AWKWARD} for image in (1, 2, 3)]
    large = [samples.halo_profile(image, 1024) for image in range(1, 1025)]
    for record in large:
        partners = range(record["image"] % 7 + 1, 1025, 35)
        record["traffic"] = [samples.traffic(partner, puts=1) for partner in partners]
    folders = [samples.write_profile(tmp_path / str(len(run)), run) for run in (small, large)]
    for folder in folders:
        assert "\x1b" not in succeed([cafetto.tool("cafetto"), "report", folder]).stdout
    few, many = look_at([folder / "report.html" for folder in folders], tmp_path)

    sections = ["Advice", "Costliest lines", "Traffic", "Load balance", "Timeline"]
    assert few["headings"][1:] == many["headings"][1:] == sections
    assert few["text"].count(AWKWARD) == 2 * 2 + 3  # each line's source and function, and the hosts
    assert few["waiting"] == pytest.approx(0.3, abs=0.005)
    assert "3\t1\t400 KiB" in few["text"]
    assert [width > 400 for width in few["pictures"] + many["pictures"]] == [True] * 6
    assert "A bar shows the busiest of 8 images" in many["text"]
    assert (folders[1] / "report.html").stat().st_size < 500_000


def test_page_of_results(cafetto, tmp_path):
    times = {AWKWARD: {1: 4, 2: 2.5, 8: 3}, "mpi": {1: 4, 2: 3, 8: None}}
    results = [samples.bench(AWKWARD), samples.model(AWKWARD), samples.study(times, AWKWARD)]
    files = [tmp_path / f"{result['format']}.json" for result in results]
    for file, result in zip(files, results, strict=True):
        file.write_text(json.dumps(result))
    command = [cafetto.tool("cafetto"), "report", *files, "-o", tmp_path / "all.html"]
    done = succeed(command)
    assert "Median time over that of MPI: halo 0.25, sync 0.25\n0 of 1 targets met" in done.stdout
    [view] = look_at([tmp_path / "all.html"], tmp_path)

    assert [width > 500 for width in view["pictures"]] == [True] * 9
    assert {"Targets", "Latency and bandwidth", "Parallel efficiency", AWKWARD} <= set(
        view["headings"]
    )
    for words in (f"{AWKWARD} crashed", f"Model of {AWKWARD}", "oversubscribed", "assumed"):
        assert words in view["text"]
