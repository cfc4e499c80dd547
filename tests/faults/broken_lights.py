"""Lights, with one fault each from its first move on."""

from tickhold_lights import Lights

from tickhold_server.games import Result


class NoTick(Lights):
    def view(self):
        view = super().view()
        if self.turns:
            del view["tick"]
        return view


class NoSummary(Lights):
    def summary(self):
        return None if self.turns else super().summary()


class HugeScore(Lights):
    def result(self):
        return Result(won=True, score=2**63, summary="Too good.") if self.turns else None


class IntegerId(Lights):
    def view(self):
        view = super().view()
        if self.turns:
            view["entities"][7] = {"kind": "hand", "x": 0, "y": 0}
        return view
