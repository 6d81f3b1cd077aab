"""`--scheduler`: reading and compressing runs on a Dask cluster."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from capsule_viewer.base.errors import InputError
from capsule_viewer.cli.console import tell

CONNECT_SECONDS = 10


def add_scheduler(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, whose workers read and compress the runs"
    )


@contextmanager
def chosen_executor(options: Namespace) -> Iterator[Executor | None]:
    if not (address := options.scheduler):
        yield None
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import resolve_address
    except ImportError:
        raise InputError('--scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from None
    try:
        resolve_address(address)  # a Client that fails on a malformed address hangs at exit
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` printed."
        ) from error
    with client:
        if not client.nthreads():
            tell(f"Waiting for a worker to join {address}.")
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise InputError("One run has stopped several workers. Give them more memory.") from error
        except CancelledError as error:
            raise InputError(f"The scheduler at {address} dropped the work. Start it again.") from error
