"""Classifies the requests that wait at the same moment together, which costs far less."""

import asyncio
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import attrs

from awacate.corpus import Document
from awacate.system.model.model import Model
from awacate.system.model.policy import Policy
from awacate.system.model.prediction import Prediction

from .lanes import EXPLAINED, PLAIN, Lanes


@attrs.frozen
class Job:
    """What requests must share to go together."""

    model: Model
    top: int
    policy: Policy
    explain: bool
    names_in: str | None = None

    def run(self, documents: list[Document]) -> list[Prediction]:
        asked = attrs.asdict(self.policy, recurse=False)
        return self.model.classify(
            documents, top=self.top, explain=self.explain, names_in=self.names_in, **asked
        )


Waiting = list[tuple[list[Document], asyncio.Future[list[Prediction]]]]


class Batcher:
    """Nothing waits for a batch to fill: a batch is what came while the last one ran."""

    def __init__(self, lanes: Lanes) -> None:
        self._waiting: dict[Job, Waiting] = defaultdict(list)
        self._draining: asyncio.Task[None] | None = None
        self._quick, self._lanes = ThreadPoolExecutor(1), lanes

    async def classify(self, job: Job, documents: list[Document]) -> list[Prediction]:
        if job.explain or not PLAIN.is_short(documents):
            return await self._lanes.run(job.run, documents, EXPLAINED if job.explain else PLAIN)
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[list[Prediction]] = loop.create_future()
        self._waiting[job].append((documents, answer))
        if not self._draining or self._draining.done():
            self._draining = loop.create_task(self._drain())
        return await answer

    async def _drain(self) -> None:
        while self._waiting:
            job = next(iter(self._waiting))
            if wanted := [request for request in self._waiting.pop(job) if not request[1].done()]:
                await self._answer(job, wanted)

    async def _answer(self, job: Job, waiting: Waiting) -> None:
        documents = [document for own, _ in waiting for document in own]
        try:
            found = iter(
                await asyncio.get_running_loop().run_in_executor(self._quick, job.run, documents)
            )
        except Exception as error:
            for request in waiting:  # One request's trouble is not to be the others'.
                if len(waiting) > 1:
                    await self._answer(job, [request])
                elif not request[1].done():
                    request[1].set_exception(error)
            return
        for own, answer in waiting:
            predictions = list(islice(found, len(own)))
            if not answer.done():
                answer.set_result(predictions)
