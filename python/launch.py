"""What `cafetto COMMAND` runs. Python 3.6 must be able to parse this, to say that it is old."""

import importlib
import os
import signal
import sys

from cafetto.errors import Error, UsageError, missing_module

OLDEST = (3, 10)


def run(command: str) -> int:
    try:
        if sys.version_info < OLDEST:
            raise Error(
                "{} is Python {}.{}. ".format(sys.executable, *sys.version_info)
                + "Set CAFETTO_PYTHON to one of {}.{} or later".format(*OLDEST)
            )
        status: int = importlib.import_module("cafetto." + command).main(sys.argv[2:])
        sys.stdout.flush()
        return status
    except UsageError as error:
        print(f"cafetto {command}: {error}\nTry 'cafetto {command} --help'.", file=sys.stderr)
        return 2
    except Error as error:
        print(f"cafetto {command}: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"cafetto {command}: {missing_module(error)}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        print(f"cafetto {command}: {cause}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\ncafetto {command}: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    # Lets `finally` clauses end the jobs that a command started.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    sys.exit(run(sys.argv[1]))
