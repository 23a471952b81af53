"""Spreads Awacate over a Dask cluster."""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import attrs
import cloudpickle

import awacate

_AHEAD = 2
"""Tasks in flight for each thread of the cluster."""


@attrs.frozen
class Dask(awacate.Executor, name="dask"):
    """Runs tasks on Dask distributed. Those of a worker that dies are run again on another."""

    address: str | None = awacate.option(
        None, "The scheduler's. Without one, a local cluster starts."
    )
    workers: int | None = awacate.option(
        None, "The processes of a local cluster, if not one a CPU.", minimum=1
    )
    timeout: float = awacate.option(
        30.0, "Seconds to wait for the scheduler and a worker.", above=0
    )

    @contextmanager
    def running(self) -> Iterator[Callable[..., Iterator[Any]]]:
        from distributed import Client, LocalCluster

        with ExitStack() as stack:
            try:
                cluster = self.address or stack.enter_context(
                    LocalCluster(
                        n_workers=self.workers,
                        threads_per_worker=1,
                        host="127.0.0.1",
                        dashboard_address=None,
                        silence_logs=logging.ERROR,
                    )
                )
                client = stack.enter_context(
                    Client(cluster, timeout=self.timeout, set_as_default=False)
                )
                client.wait_for_workers(1, timeout=self.timeout)
            except (OSError, ValueError) as error:
                raise awacate.PluginError(
                    f"cannot reach a Dask scheduler with a worker at {self.address}: {error}. "
                    "Start them, or give no address for a local cluster."
                ) from None
            yield partial(_map, client)


def _map(client: Any, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    import warnings

    from distributed import KilledWorker

    # As a task, and not scattered, so that the scheduler can make it again if a worker is lost.
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of its size.
        shared = client.submit(pickle.loads, cloudpickle.dumps(function), pure=False)
    running: deque[Any] = deque()
    most = _AHEAD * max(1, sum(client.nthreads().values()))
    try:
        for item in items:
            running.append(client.submit(_run, shared, cloudpickle.dumps(item), pure=False))
            if len(running) >= most:
                yield _result(running.popleft())
        while running:
            yield _result(running.popleft())
    except KilledWorker as error:
        raise awacate.PluginError(
            "a task killed every worker that tried it. Were they out of memory?"
        ) from error


def _run(function: Callable[[Any], Any], item: bytes) -> Any:
    try:
        with awacate.using_jobs(1):  # Dask has counted the threads already.
            return function(pickle.loads(item))
    except awacate.AwacateError as error:  # A user's mistake needs no traceback in a worker's log.
        return error


def _result(future: Any) -> Any:
    if isinstance(result := future.result(), awacate.AwacateError):
        raise result
    return result
