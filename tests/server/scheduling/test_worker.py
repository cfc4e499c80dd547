"""The worker threads, with the real reactor."""

import threading
import time
from contextlib import contextmanager

import pytest
import pytest_twisted
from twisted.internet.defer import gatherResults

from tickhold_server import system
from tickhold_server.scheduling.budget import TimeBudget
from tickhold_server.scheduling.rest import Rest
from tickhold_server.scheduling.worker import FairWorker, ThreadWorker, job_budget

# Only a guard against a hang, since the reactor would swallow pytest-timeout's exception.
HANG_SECONDS = 120


@pytest.fixture
def results(reactor):
    return lambda *jobs: gatherResults(jobs).addTimeout(HANG_SECONDS, reactor)


@contextmanager
def busy(worker):
    """Jobs that are given meanwhile all wait, so that their order is the worker's choice."""
    started, release = threading.Event(), threading.Event()
    worker.run(lambda: (started.set(), release.wait()))
    started.wait()
    yield
    release.set()


@contextmanager
def paid_by(budget):
    token = job_budget.set(budget)
    yield
    job_budget.reset(token)


@pytest.mark.parametrize("kind", [ThreadWorker, FairWorker])
@pytest_twisted.ensureDeferred
async def test_a_job_runs_in_the_thread_and_its_result_comes_in_the_reactor(reactor, results, kind):
    job = kind(reactor, "helper").run(lambda: threading.current_thread().name)
    job.addCallback(lambda name: (name, threading.current_thread()))
    assert await results(job) == [("helper", threading.current_thread())]


@pytest.mark.parametrize("error", [ValueError, SystemExit])
@pytest_twisted.ensureDeferred
async def test_a_job_that_raises_fails_alone(reactor, results, error):
    def fail():
        raise error

    worker = ThreadWorker(reactor, "helper")
    failed = worker.run(fail).addErrback(lambda failure: failure.type)
    assert await results(failed, worker.run(lambda: "next")) == [error, "next"]


@pytest.mark.parametrize("kind", [ThreadWorker, FairWorker])
@pytest_twisted.ensureDeferred
async def test_urgent_jobs_go_first_and_each_kind_keeps_its_order(reactor, results, kind):
    worker, order = kind(reactor, "helper"), []
    with busy(worker):
        jobs = [worker.run(lambda n=n: order.append(n), urgent=n % 2 == 1) for n in range(6)]
    await results(*jobs)
    assert order == [1, 3, 5, 0, 2, 4]


@pytest_twisted.ensureDeferred
async def test_a_payer_in_debt_goes_last_and_each_pays_for_its_job(reactor, results):
    worker, order, jobs = FairWorker(reactor, "helper"), [], []
    budgets = {name: TimeBudget(share=0.01, longest_debt=3600) for name in ("busy", "modest")}
    started = time.monotonic()
    budgets["busy"].spend(started - 30, started)
    with busy(worker):
        for name, budget in budgets.items():
            with paid_by(budget):
                jobs.append(worker.run(lambda name=name: order.append(name)))
    await results(*jobs)
    assert order == ["modest", "busy"]
    assert budgets["modest"].paid_at >= started


@pytest_twisted.ensureDeferred
async def test_only_a_payer_in_debt_waits_out_the_rest_after_its_job(reactor, results, monkeypatch):
    worker, now, started = FairWorker(reactor, "helper"), [100.0], []
    monkeypatch.setattr(system, "monotonic", lambda: now[0])
    greedy = TimeBudget(share=0.01, longest_debt=3600)
    greedy.spend(90, 100)

    def take(seconds):
        started.append(now[0])
        now[0] += seconds

    with paid_by(greedy):
        first, second = worker.run(lambda: take(1)), worker.run(lambda: take(1))
    await results(first)
    with paid_by(TimeBudget(share=1, longest_debt=0)):
        others = worker.run(lambda: take(2.5)), worker.run(lambda: take(0.5))
    await results(*others, second)
    assert started == [100, 101, 103.5, 104]


def test_rests_add_up_each_by_its_factor_and_for_no_more_than_the_longest_work():
    rest = Rest(longest_work=1)
    rest.after_work(0.5, now=100)
    rest.after_work(60, now=100, factor=11)
    assert rest.seconds_left(100) == 1.5 + 11
