"""`cafetto model`: fits a machine's parameters, and predicts and projects run times."""


def main(argv: list[str]) -> int:
    # Imported here, so that reading a result file needs no NumPy.
    from cafetto.model import command

    return command.main(argv)
