"""What `cafetto COMMAND` runs. An old Python must be able to parse this and find a newer one."""

import importlib
import os
import signal
import sys

from cafetto.errors import Error, UsageError
from cafetto.interpreter import require


def run(command: str) -> int:
    try:
        require(*(["numpy"] if command == "model" else []))
        status: int = importlib.import_module("cafetto." + command).main(sys.argv[2:])
        sys.stdout.flush()
        return status
    except UsageError as error:
        print(f"cafetto {command}: {error}\nTry 'cafetto {command} --help'.", file=sys.stderr)
        return 2
    except Error as error:
        print(f"cafetto {command}: {error}", file=sys.stderr)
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
