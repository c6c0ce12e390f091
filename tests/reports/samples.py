"""Made-up profiles and results, whose right answers are known."""

import json

MACHINE = {
    "host": "box",
    "processor": "Test CPU",
    "cores": 4,
    "threads": 4,
    "memory_bytes": 2**33,
    "cache_bytes": {"L1": 2**15},
    "system": "Linux",
    "compiler": "GNU Fortran",
    "cafetto": "0.1.0",
    "date": "2026-01-01",
    "settings": {},
}


def site(operation, line, count, seconds, size=0, targets=(), **changes):
    is_transfer = operation in ("get", "put", "copy")
    return {
        "file": "/src/solver.f90",
        "line": line,
        "function": "solve",
        "address": f"a.out+{line:#x}",
        "source": f"statement {line}",
        "operation": operation,
        "category": "transfer" if is_transfer else "waiting",
        "count": count,
        "bytes": count * size,
        "seconds": seconds,
        "remote_count": count if targets else 0,
        "network_count": 0,
        "sizes": {str(size): count} if size else {},
        "first_targets": list(targets)[:16],
    } | changes


def traffic(partner, puts=0, gets=0, size=4096):
    counts = {"put_count": puts, "get_count": gets}
    return {"image": partner, "put_bytes": puts * size, "get_bytes": gets * size} | counts


def image_profile(image, images, sites, partners=(), **changes):
    """A run of one second, whose time is spread evenly."""
    spent = {
        c: sum(s["seconds"] for s in sites if s["category"] == c) for c in ("transfer", "waiting")
    }
    return {
        "format": "cafetto-profile",
        "version": 1,
        "run": "5eed",
        "image": image,
        "images": images,
        "program": "./solver",
        "host": "box",
        "node": 1,
        "ending": "normal",
        "start_unix": 1.7e9,
        "seconds": 1.0,
        "sites": sites,
        "traffic": list(partners),
        "timeline": {"bin_seconds": 0.25} | {c: [seconds / 4] * 4 for c, seconds in spent.items()},
        "spans": [[0.1 * i, s["seconds"] / s["count"], i] for i, s in enumerate(sites)],
    } | changes


def ring(image, images):
    return list(dict.fromkeys([(image - 2) % images + 1, image % images + 1]))


def halo_profile(image, images, **changes):
    """Image 1 computes for 0.8 s and the others for 0.5 s."""
    sites = [
        site("put", 10, 200, 0.1, 4096, ring(image, images), **changes),
        site("sync images", 11, 100, 0.1 if image == 1 else 0.4, **changes),
    ]
    return image_profile(image, images, sites, [traffic(p, puts=100) for p in ring(image, images)])


def write_profile(folder, records):
    folder.mkdir(exist_ok=True)
    for number, record in enumerate(records, 1):
        (folder / f"image-{number}.json").write_text(json.dumps(record))
    return folder


def _result(kind, **members):
    return {"format": f"cafetto-{kind}", "version": 1, "machine": MACHINE | {}} | members


def study(times, name="lbm", scaling="strong"):
    """`times` has for each strategy a time, or None for a failure, by image count."""
    plan = {
        "application": name,
        "scaling": scaling,
        "images": sorted({images for by_count in times.values() for images in by_count}),
        "transports": ["auto"],
        "strategies": list(times),
        "size": [8, 8, 8],
        "steps": 1,
        "arguments": [],
        "placement": [],
        "repeats": 3,
    }
    runs = [
        {"images": images, "transport": "auto", "strategy": strategy, "repeat": repeat}
        | {"hosts": 1, "oversubscribed": images > MACHINE["cores"], "command": name}
        | (
            {"seconds": seconds * noise, "communication_seconds": seconds * noise / 10}
            | {"work": 512 * (images if scaling == "weak" else 1), "size": [8, 8, 8]}
            if seconds
            else {"failure": f"{name} crashed"}
        )
        for strategy, by_count in times.items()
        for images, seconds in by_count.items()
        for repeat, noise in enumerate((1.5, 1, 0.9), 1)
    ]
    return _result("study", command="cafetto study", plan=plan, work_unit="cell updates", runs=runs)


def bench(name="halo put sync=images"):
    def measurement(group, test, implementation, size, seconds):
        names = {"group": group, "test": test, "implementation": implementation, "unit": "s"}
        figures = {"median": seconds, "min": seconds / 2, "max": seconds * 2, "samples": [seconds]}
        return names | figures | {"bytes": size, "bytes_per_second": size / seconds or None}

    measurements = [
        measurement(group, test, implementation, size, factor * (1e-6 + size / 1e9))
        for group, test, size in [("halo", name, 800), ("halo", name, 80000), ("sync", name, 0)]
        for implementation, factor in [("cafetto", 1), ("mpi", 4)]
    ]
    target = {"name": name, "unit": "s", "value": 1e-6, "against": "mpi", "reference": 4e-6}
    return _result(
        "bench",
        images=2,
        nodes=[2],
        oversubscribed=False,
        command="cafetto bench",
        implementations={"cafetto": "GNU Fortran", "mpi": name},
        measurements=measurements,
        targets=[target | {"ratio": 0.25, "limit": 0.2, "met": False}],
        failures=[{"implementation": "mpi", "test": "lock", "message": name}],
        notes=[name],
    )


def model(name="lbm"):
    def point(images, seconds, **changes):
        figures = {
            "seconds": seconds,
            "communication_seconds": seconds - 1,
            "efficiency": 1 / seconds,
        }
        kind = {"projection": images > 2, "fitted": False}
        return {"images": images, "decomposition": [1, 1, images]} | figures | kind | changes

    points = [point(1, 1, measured_seconds=1, fitted=True), point(2, 1.1, measured_seconds=1.25)]
    sizes = [
        {"bytes": size, "measured": 1e-6 * size, "predicted": 1.1e-6 * size} for size in (8, 64)
    ]
    series = {"title": name, "scaling": "weak", "efficiency_definition": "the ratio of times"}
    return _result(
        "model",
        subject=name,
        parameters=[{"name": name, "value": 2e-6, "unit": "s", "origin": "assumed"}],
        fits=[{"link": name, "latency": 1e-6, "bandwidth": 1e6, "points": sizes}],
        series=[series | {"points": [*points, point(65536, 2)]}],
        ranking=[point(64, 1.5), point(64, 1.7, decomposition=[4, 4, 4])],
        notes=[name],
    )
