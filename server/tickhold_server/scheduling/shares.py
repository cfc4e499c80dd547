"""Who pays for what a connection asks: its account and its address, never the connection."""

from weakref import WeakValueDictionary

from tickhold_protocol import ErrorCode, RequestError
from tickhold_server.config.settings import Limits
from tickhold_server.scheduling.budget import Budget, JointBudget, TimeBudget

# All that comes from one address gets this many shares, however many accounts it uses.
SHARES_PER_ADDRESS = 4
# For how many seconds somebody who has stopped asking for much may still go last.
_LONGEST_REQUEST_DEBT, _LONGEST_TICK_DEBT, _LONGEST_JOB_DEBT = 3.0, 5.0, 60.0
# Stalls get this part of a share. Nobody waits for them until the SDK gives up, at 15 s.
_PART_FOR_STALLS, _LONGEST_STALL_DEBT = 0.125, 22.0


class Share:
    """What has been used by an account, by an address, or by an address's visitors with none."""

    __slots__ = ("free_memory", "jobs", "requests", "stalls", "ticks")

    def __init__(self, limits: Limits, size: int) -> None:
        time = limits.connection_share * size
        self.requests = TimeBudget(time, _LONGEST_REQUEST_DEBT)
        self.stalls = TimeBudget(time * _PART_FOR_STALLS, _LONGEST_STALL_DEBT)
        self.ticks = TimeBudget(time, _LONGEST_TICK_DEBT)
        # Building maps and hashing passwords, which are done off the reactor.
        self.jobs = TimeBudget(time, _LONGEST_JOB_DEBT)
        self.free_memory = limits.share_memory_bytes * size

    def is_in_debt(self, now: float) -> bool:
        budgets = (self.requests, self.stalls, self.ticks, self.jobs)
        return any(budget.paid_at > now for budget in budgets)


class Payer:
    """The shares that are charged together. All connections with the same ones have one payer."""

    __slots__ = ("__weakref__", "jobs", "requests", "shares", "stalls", "ticks")

    def __init__(self, own: Share, address: Share | None) -> None:
        self.shares = (own, address) if address else (own,)
        self.requests: Budget = own.requests
        self.stalls: Budget = own.stalls
        self.ticks: Budget = own.ticks
        self.jobs: Budget = own.jobs
        if address:
            self.requests = JointBudget(own.requests, address.requests)
            self.stalls = JointBudget(own.stalls, address.stalls)
            self.ticks = JointBudget(own.ticks, address.ticks)
            self.jobs = JointBudget(own.jobs, address.jobs)

    def check_memory(self) -> None:
        """While any is left it may take more than that, so that every map can be played."""
        if any(share.free_memory <= 0 for share in self.shares):
            message = "Your account or address has too many large maps open. Leave one first."
            raise RequestError(ErrorCode.FULL, message)

    def take_memory(self, size: int) -> None:
        for share in self.shares:
            share.free_memory -= size

    def return_memory(self, size: int) -> None:
        self.take_memory(-size)


class Shares:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._shares: dict[str, Share] = {}
        self._payers: WeakValueDictionary[tuple[str, str | None], Payer] = WeakValueDictionary()

    def payer(self, account: str | None, address: str, *, is_exempt: bool) -> Payer:
        """An exempt address has no limit as a whole, but its visitors still have one share."""
        own, whole = account or f"visitors from {address}", None if is_exempt else address
        if (payer := self._payers.get((own, whole))) is None:
            address_share = self._share(whole, SHARES_PER_ADDRESS) if whole else None
            payer = self._payers[own, whole] = Payer(self._share(own, 1), address_share)
        return payer

    def _share(self, key: str, size: int) -> Share:
        if key not in self._shares:
            self._shares[key] = Share(self._limits, size)
        return self._shares[key]

    def forget_unused(self, now: float) -> None:
        """A debt outlasts its connections, or connecting again would cancel it."""
        used = {share for payer in self._payers.values() for share in payer.shares}
        self._shares = {
            key: share
            for key, share in self._shares.items()
            if share in used or share.is_in_debt(now)
        }
