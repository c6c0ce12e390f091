import struct
import time
import zlib
from dataclasses import dataclass

import numpy as np
import pytest
from app_harness import STRATEGIES, read_vtk
from harness import run, started

# Shocks cross every border between images, and no axis divides evenly by 2, 3 or 4.
BLAST = ["--problem", "blast", "--cells", "13x11x17"]
STEPS = 8
HEADER = struct.Struct("<16sq16s4q3d")
WORD = struct.Struct("<q")


@dataclass
class Checkpoint:
    """The format as the manual gives it. `fields` is indexed [field, i, j, k]."""

    header: list
    fields: np.ndarray

    @classmethod
    def parse(cls, data):
        header = list(HEADER.unpack_from(data))
        values = np.frombuffer(data[HEADER.size + WORD.size : -WORD.size])
        return cls(header, values.reshape(8, *header[5:2:-1]).transpose(0, 3, 2, 1).copy())

    def __bytes__(self):
        parts = HEADER.pack(*self.header), self.fields.transpose(0, 3, 2, 1).tobytes()
        return b"".join(part + WORD.pack(zlib.crc32(part)) for part in parts)

    def centred_field(self):
        b = self.fields[5:]
        return np.stack([(b[axis] + np.roll(b[axis], -1, axis)) / 2 for axis in range(3)])


@pytest.fixture(scope="module")
def final_bytes(apps, tmp_path_factory):
    def simulate(*arguments, **options):
        path = tmp_path_factory.mktemp("mhd") / "state"
        apps.results("mhd", *arguments, "--checkpoint", path, **options)
        return path.read_bytes()

    return simulate


@pytest.fixture(scope="module")
def blast(final_bytes):
    return final_bytes(*BLAST, "--steps", STEPS)


def saved(folder, data):
    path = folder / "saved"
    path.write_bytes(bytes(data))
    return path


@pytest.mark.parametrize("cells", ["128", "128x64", "32x16x16"])
def test_alfven_wave_converges_at_second_order(apps, cells):
    results = apps.results("mhd", "--cells", cells, "--verify", images=2)
    assert results["order"] >= 1.8
    assert results["conservation_error"] < 1e-12
    assert results["divergence"] < 1e-12


def test_alfven_wave_travels_forward_at_speed_one(apps, tmp_path):
    results = apps.results("mhd", "--cells", "64x32", "--end-time", 0.25, "--vtk", tmp_path)
    snapshot = read_vtk(tmp_path)
    x, y = (np.indices((64, 32)) + 0.5) * np.sqrt(5) / 64
    exact = 0.1 * np.cos(2 * np.pi * ((x + 2 * y) / np.sqrt(5) - 0.25))
    np.testing.assert_allclose(snapshot.cells["magnetic_field"][:, :, 0, 2], exact, atol=3e-3)
    np.testing.assert_allclose(snapshot.cells["velocity"][:, :, 0, 2], -exact, atol=3e-3)
    assert snapshot.time == results["time"] == 0.25
    assert results["wave_error"] < 2e-3


def test_brio_wu_plateaus_and_wave_positions(apps, tmp_path):
    results = apps.results("mhd", "--problem", "brio-wu", "--verify", "--vtk", tmp_path, images=3)
    # Until a wave reaches an end, the momentum grows by the difference of the stresses there.
    assert results["momentum"] == pytest.approx([0.09, -0.15, 0], abs=1e-13)
    assert results["mass"] == pytest.approx(0.5625, rel=1e-13)
    snapshot = read_vtk(tmp_path)
    x = snapshot.origin[0] + snapshot.spacing[0] * np.arange(1, 800)
    jumps = abs(np.diff(snapshot.cells["density"].ravel()))
    for position in (-0.030, 0.060, 0.143):
        near = abs(x - position) < 0.025
        assert x[near][jumps[near].argmax()] == pytest.approx(position, abs=0.005)


def test_orszag_tang_energies_and_point_symmetry(apps, tmp_path):
    options = ["--problem", "orszag-tang", "--verify", "--vtk", tmp_path]
    results = apps.results("mhd", *options, images=2)
    assert results["kinetic_energy"] == pytest.approx(0.04475, rel=0.02)
    assert results["magnetic_energy"] == pytest.approx(0.06033, rel=0.02)
    density = read_vtk(tmp_path).cells["density"]
    np.testing.assert_allclose(density, density[::-1, ::-1], rtol=1e-6)


def test_three_axes_are_treated_alike(final_bytes):
    fields = Checkpoint.parse(final_bytes("--problem", "blast", "--cells", "16x16x16")).fields
    turned = fields[[0, 2, 3, 1, 4, 6, 7, 5]].transpose(0, 2, 3, 1)
    assert np.ptp(fields[1]) > 0.1
    np.testing.assert_allclose(turned, fields, atol=1e-10)


@pytest.mark.parametrize(
    ("problem", "flat", "full"),
    [("brio-wu", "40", "40x5"), ("brio-wu", "40", "40x3x2"), ("orszag-tang", "24x20", "24x20x3")],
)
def test_an_axis_along_which_nothing_varies_changes_nothing(final_bytes, problem, flat, full):
    options = ["--problem", problem, "--cfl", 0.3, "--end-time", 0.1, "--cells"]
    expected = Checkpoint.parse(final_bytes(*options, flat)).fields
    found = Checkpoint.parse(final_bytes(*options, full, images=2)).fields
    np.testing.assert_allclose(found, np.broadcast_to(expected, found.shape), atol=1e-10)


def test_conservation_and_divergence_measured_in_numpy(final_bytes, blast):
    before = Checkpoint.parse(final_bytes(*BLAST, "--steps", 0)).fields
    after = Checkpoint.parse(blast).fields
    assert abs(after - before)[5:].max() > 0.01
    np.testing.assert_allclose(after.mean((1, 2, 3)), before.mean((1, 2, 3)), rtol=0, atol=1e-13)
    b = after[5:]
    divergence = sum((np.roll(b[a], -1, a) - b[a]) * b.shape[1 + a] for a in range(3))
    assert abs(divergence).max() / 17 < 1e-14


@pytest.mark.parametrize(("field", "check"), [(0, "conserved totals"), (5, "div B")])
def test_verify_notices_a_disturbed_state(apps, blast, tmp_path, field, check):
    checkpoint = Checkpoint.parse(blast)
    checkpoint.fields[field, 3, 4, 15] += 1e-6
    done = apps.run("mhd", "--restart", saved(tmp_path, checkpoint), "--verify", images=2)
    assert done.returncode == 1
    assert any(line.startswith("MISMATCH") and check in line for line in done.stdout.splitlines())


@pytest.mark.parametrize(
    ("images", "per_node"), [(2, None), (3, None), (4, None), (8, None), (3, 1), (8, 4)]
)
def test_image_counts_agree_bit_for_bit(final_bytes, blast, images, per_node):
    assert final_bytes(*BLAST, "--steps", STEPS, images=images, per_node=per_node) == blast


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategies_agree_bit_for_bit(final_bytes, blast, strategy):
    options = ["--comm", strategy, "--decomposition", "2x2x1", "--overlap"]
    assert final_bytes(*BLAST, "--steps", STEPS, *options, images=4) == blast


@pytest.mark.parametrize(
    "options",
    [
        "--decomposition 2x2x2 --corners passed --sync global",
        "--decomposition 2x2x2 --transfer get --layout derived",
        "--decomposition 8x1x1 --overlap",
    ],
)
def test_halo_options_agree_bit_for_bit(final_bytes, blast, options):
    assert final_bytes(*BLAST, "--steps", STEPS, *options.split(), images=8) == blast


def test_strips_of_rows_leave_no_seams(final_bytes):
    options = ["--problem", "orszag-tang", "--cells", "200x50", "--steps", 3]
    assert final_bytes(*options) == final_bytes(*options, "--decomposition", "4x1", images=4)


def test_outflow_with_blocks_thinner_than_the_halo(final_bytes):
    options = ["--problem", "brio-wu", "--cells", 11, "--end-time", 0.5]
    assert final_bytes(*options, images=4) == final_bytes(*options)


@pytest.mark.parametrize(
    ("writers", "readers", "per_node"), [(1, 3, None), (8, 1, None), (3, 4, 2)]
)
def test_restart_is_bit_for_bit(final_bytes, blast, tmp_path, writers, readers, per_node):
    early = saved(tmp_path, final_bytes(*BLAST, "--steps", 3, images=writers))
    options = ["--restart", early, "--steps", STEPS - 3]
    assert final_bytes(*options, images=readers, per_node=per_node) == blast


def test_restart_keeps_the_schedule_and_may_replace_its_own_file(apps, final_bytes, tmp_path):
    options = ["--problem", "brio-wu", "--cells", 50, "--cfl", 0.25, "--end-time", 0.3]
    path = saved(tmp_path, final_bytes(*options, "--steps", 100, images=3))
    for _ in range(2):  # The second finds nothing left to do.
        assert apps.results("mhd", "--restart", path, "--checkpoint", path, images=2)["time"] == 0.3
    assert path.read_bytes() == final_bytes(*options)
    assert apps.results("mhd", "--restart", path, "--end-time", 0.35)["time"] == 0.35
    assert "before the checkpoint" in apps.refusal("mhd", "--restart", path, "--end-time", 0.2)


def test_a_killed_run_leaves_a_whole_checkpoint(apps, final_bytes, tmp_path):
    path = tmp_path / "state"
    options = [*BLAST, "--end-time", 1000]
    command = apps.command("mhd", *options, "--checkpoint", path, "--checkpoint-every", 2, images=2)
    deadline = time.monotonic() + 30
    with started(command):
        while not (path.exists() and any(tmp_path.glob("*.part"))):
            assert time.monotonic() < deadline
    data = path.read_bytes()
    step = Checkpoint.parse(data).header[6]
    assert step % 2 == 0
    assert data == final_bytes(*options, "--steps", step)


def test_a_full_disk_keeps_the_old_checkpoint(apps, blast, tmp_path):
    saved(tmp_path, blast)
    (tmp_path / "disk").mkdir()
    private, mount = ["unshare", "-rm", "sh", "-c"], "mount -t tmpfs -o size=256k none disk"
    if run([*private, mount], cwd=tmp_path).returncode != 0:
        pytest.skip("cannot mount a small file system in a private namespace")
    script = f'{mount} && cp saved disk && "$@"; status=$?; cp -r disk after; exit $status'
    command = apps.command("mhd", "--restart", "saved", "--checkpoint", "disk/saved", images=2)
    done = run([*private, script, "sh", *command], cwd=tmp_path)
    assert done.returncode == 2
    assert "cannot write disk/saved: No space" in done.stderr
    assert [path.read_bytes() for path in (tmp_path / "after").iterdir()] == [blast]


def test_format_and_vtk_output_match_the_manual(apps, blast, tmp_path):
    checkpoint = Checkpoint.parse(blast)
    assert bytes(checkpoint) == blast
    assert checkpoint.header[:7] == [b"cafetto-mhd ckpt", 1, b"blast".ljust(16), 13, 11, 17, STEPS]
    options = ["--steps", STEPS, "--vtk", tmp_path, "--vtk-every", 5]
    results = apps.results("mhd", *BLAST, *options, images=4)
    assert checkpoint.header[7:] == [results["time"], 0.1, 0.3]
    assert sorted(int(path.stem[4:]) for path in tmp_path.glob("*.pvti")) == [0, 5, STEPS]
    cells = read_vtk(tmp_path).cells
    rho, momentum, b = checkpoint.fields[0], checkpoint.fields[1:4], checkpoint.centred_field()
    kinetic, magnetic = (momentum**2).sum(0) / rho / 2, (b**2).sum(0) / 2
    np.testing.assert_array_equal(cells["density"], rho)
    np.testing.assert_allclose(cells["velocity"], np.moveaxis(momentum / rho, 0, 3))
    np.testing.assert_allclose(cells["magnetic_field"], np.moveaxis(b, 0, 3))
    np.testing.assert_allclose(cells["pressure"], (checkpoint.fields[4] - kinetic - magnetic) / 1.5)
    assert results["kinetic_energy"] == pytest.approx(kinetic.mean())
    assert results["zone_updates_per_second"] * results["seconds"] == pytest.approx(
        rho.size * STEPS
    )


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def with_header(data, position, value):
    checkpoint = Checkpoint.parse(data)
    checkpoint.header[position] = value
    return checkpoint


DAMAGE = {
    "empty": (lambda data: b"", "truncated"),
    "half a header": (lambda data: data[:50], "truncated"),
    "half the fields": (lambda data: data[: len(data) // 2], "truncated"),
    "one byte short": (lambda data: data[:-1], "truncated"),
    "one byte long": (lambda data: data + b"\n", "too long"),
    "another file": (lambda data: b"{}\n", "not a checkpoint"),
    "a bit of the header": (lambda data: flipped(data, 72), "checksum of its header"),
    "a bit of the fields": (lambda data: flipped(data, 9000), "checksum of its fields"),
    "a newer version": (lambda data: with_header(data, 1, 2), "version 2"),
    "big-endian": (lambda data: with_header(data, 1, 1 << 56), "byte order"),
    "an unknown problem": (lambda data: with_header(data, 2, b"rotor"), "unknown problem"),
    "a negative mesh": (lambda data: with_header(data, 3, -13), "impossible"),
    "no time": (lambda data: with_header(data, 7, float("nan")), "impossible"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_is_refused(apps, blast, tmp_path, damage):
    change, cause = DAMAGE[damage]
    path = saved(tmp_path, change(blast))
    message = apps.refusal("mhd", "--restart", path)
    assert cause in message
    assert str(path) in message


@pytest.mark.parametrize(("field", "value"), [(0, -1), (4, 0), (2, np.nan), (4, np.inf)])
def test_an_unphysical_state_stops_the_run(apps, blast, tmp_path, field, value):
    checkpoint = Checkpoint.parse(blast)
    checkpoint.fields[field, 12, 10, 16] = value
    path = saved(tmp_path, checkpoint)
    options = ["--restart", path, "--checkpoint", path, "--overlap"]
    assert f"positive at step {STEPS}" in apps.refusal("mhd", *options)
    assert path.read_bytes() == bytes(checkpoint)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cells 8x1x8", "does not suit alfven"),
        ("--cells 8x8x8x8", "--cells must be"),
        ("--problem orszag-tang --cells 64", "does not suit orszag-tang"),
        ("--cells 100000x100000x100000", "memory"),
        ("--cells 8x8 --decomposition 1x1x2", "lacks"),
        ("--cfl 0", "--cfl must be"),
        ("--checkpoint-every 5", "needs --checkpoint"),
        ("--checkpoint missing/state", "cannot write missing/state"),
        ("--restart missing", "cannot read missing"),
        ("--restart .", "Is a directory"),
        ("--restart missing --cells 8", "leave them out"),
        ("--verify --steps 3", "the whole run"),
        ("--verify --cells 33x16", "even number"),
        ("--verify --problem brio-wu --cells 100", "800 or more"),
        ("--problem blast --cells 16x16x16 --cfl 1 --end-time 1", "smaller --cfl"),
    ],
)
def test_bad_options(apps, tmp_path, options, cause):
    assert cause in apps.refusal("mhd", *options.split(), cwd=tmp_path)


def test_progress_on_a_terminal(apps):
    assert "% done" in apps.on_terminal("mhd", *BLAST)
