"""The protocols of one machine under weaker ordering than x86's; see tests/memory_order/."""

import pytest
from harness import ROOT, TESTS, assert_passed, run, succeed
from toolchains import required

PROTOCOLS = ["barrier", "pairs", "events", "locks", "atomics", "collectives", "mailbox"]


def threaded_job(folder, *words):
    program = required(ROOT / "build/thread-sanitized/bin/cafetto-threaded-job")
    # GCC 12's ThreadSanitizer cannot bear the 32 random address bits of newer kernels.
    env = {"TSAN_OPTIONS": "halt_on_error=1", "CAFETTO_HUGE_PAGES": "off"}
    env["GLIBC_TUNABLES"] = "glibc.rtld.optional_static_tls=65536"  # for a runtime in each thread
    return run(["setarch", "-R", program, *words], cwd=folder, env=env)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(("images", "waiting"), [(2, "spin"), (3, "sleep"), (11, "sleep")])
def test_protocol_orders_plain_memory(tmp_path, protocol, images, waiting):
    assert_passed(threaded_job(tmp_path, protocol, images, waiting))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_protocol_without_acquiring_races(tmp_path, protocol):
    done = threaded_job(tmp_path, protocol, 2, "spin", "relaxed")
    assert "ThreadSanitizer: data race" in done.stderr


@pytest.mark.parametrize("mutant", ["NONE", "NO_SLEEPERS_FENCE", "NO_WAKERS_FENCE"])
def test_no_wake_up_is_lost_unless_a_fence_is(tmp_path, mutant):
    model = TESTS / "memory_order/wait_queue.pml"
    report = succeed([required("spin"), f"-D{mutant}", "-run", "-O0", model], cwd=tmp_path).stdout
    assert "too small" not in report
    assert ("errors: 0" if mutant == "NONE" else "pan:1: invalid end state") in report
