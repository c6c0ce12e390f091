import numpy as np
import pytest
from app_harness import read_vtk

BANNER = "%%MatrixMarket matrix coordinate real symmetric\n"
SMALL = BANNER + "% a comment\n3 3 5\n1 1 4\n2 1 -1\n2 2 4.0\n3 2 -1e0\n3 3 4\n"


def random_matrix(seed, order=40):
    random = np.random.default_rng(seed)
    half = np.tril(random.normal(size=(order, order)) * (random.random((order, order)) < 0.15), -1)
    matrix = half + half.T
    return matrix + np.diag(abs(matrix).sum(axis=1) + random.random(order) + 0.1)


def save(path, matrix, symmetry):
    kept = np.tril(matrix) if symmetry == "symmetric" else matrix
    entries = [f"{i + 1} {j + 1} {kept[i, j]:.17g}\n" for i, j in np.argwhere(kept)[::-1]]
    sizes = f"{len(matrix)} {len(matrix)} {len(entries)}\n"
    path.write_text(BANNER.replace("symmetric", symmetry) + sizes + "".join(entries))
    return path


@pytest.mark.parametrize("strategy", ["natural", "mpi"])
@pytest.mark.parametrize(("images", "per_node"), [(1, None), (3, None), (7, None), (4, 2)])
def test_the_mesh_is_solved(apps, strategy, images, per_node):
    options = ["--points", "41x29", "--comm", strategy, "--verify"]
    results = apps.results("cg", *options, images=images, per_node=per_node)
    assert results["verified"]
    assert results["converged"]
    # Each point, and twice each side and one diagonal of each cell.
    assert results["entries"] == 41 * 29 + 2 * (40 * 29 + 41 * 28 + 40 * 28)


@pytest.mark.parametrize(
    ("seed", "symmetry", "strategy"),
    [(1, "symmetric", "natural"), (2, "general", "natural"), (3, "symmetric", "mpi")],
)
def test_iterations_match_numpy(apps, tmp_path, seed, symmetry, strategy):
    a = random_matrix(seed)
    options = ["--iterations", 4, "--comm", strategy, "--vtk", tmp_path]
    results = apps.results("cg", save(tmp_path / "a.mtx", a, symmetry), *options, images=3)
    b = a @ (2 + np.sin(np.arange(1, len(a) + 1)))
    x, r, p = 0 * b, b, b / np.diag(a)
    for _ in range(4):
        previous = r @ (r / np.diag(a))
        length = previous / (p @ a @ p)
        x, r = x + length * p, r - length * (a @ p)
        p = r / np.diag(a) + (r @ (r / np.diag(a))) / previous * p
    np.testing.assert_allclose(read_vtk(tmp_path).cells["solution"].ravel(), x, rtol=1e-12)
    assert results["residual"] == pytest.approx(np.linalg.norm(r) / np.linalg.norm(b), rel=1e-9)
    assert not results["converged"]


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r\n"),
        "\ufeff" + SMALL.upper(),
        SMALL.replace(" ", "\t").replace("\n", " \n\n"),
        SMALL.rstrip(),
    ],
    ids=["CRLF", "BOM and capitals", "tabs and blank lines", "no last line end"],
)
def test_files_as_people_save_them(apps, tmp_path, saved):
    (tmp_path / "a.mtx").write_bytes(saved.encode())
    results = apps.results("cg", tmp_path / "a.mtx", "--verify", images=2)
    assert (results["rows"], results["entries"], results["verified"]) == (3, 7, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "expected '%%MatrixMarket matrix coordinate'"),
        (SMALL.replace("real", "pattern"), "a.mtx:1: expected '%%MatrixMarket"),
        (SMALL.replace("3 3 5", "3 4 5"), "a.mtx:3: the matrix is not square"),
        (SMALL.replace("3 3 5", "3 3 6"), "the file ends before entry 6"),
        (SMALL.replace("3 3 5", "3 3 4"), "a.mtx:8: there are more entries"),
        (SMALL.replace("3 3 5", "3 3 300000000"), "at most 2^28 entries"),
        (SMALL.replace("3 3 5", "2000000000 2000000000 5"), "too few entries"),
        (SMALL.replace("3 2 -1e0", "4 2 -1"), "a.mtx:7: the entry lies outside"),
        (SMALL.replace("-1e0", "nan"), "a.mtx:7: expected a row, a column and a number"),
        (SMALL.replace("3 2 -1e0", "1 2 -1"), "two values for row 1, column 2"),
        (SMALL.replace("symmetric", "general"), "is not symmetric"),
        (SMALL.replace("4.0", "0"), "not positive definite: see row 2, column 2"),
        (SMALL.replace("-1e0", "-40"), "the matrix is not positive definite"),
        (SMALL.replace("a comment", "x" * 2000), "a.mtx:2: a line has at most"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_are_refused(apps, tmp_path, content, message):
    (tmp_path / "a.mtx").write_text(content)
    assert message in apps.refusal("cg", tmp_path / "a.mtx")


def test_a_missing_file_and_too_many_images_are_refused(apps, tmp_path):
    assert "No such file" in apps.refusal("cg", tmp_path / "a.mtx")
    assert "cannot divide 1 cells among 2 images" in apps.refusal("cg", "--points", 1)
