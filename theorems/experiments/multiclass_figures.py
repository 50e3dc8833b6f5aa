"""The geometry of the multiclass examples, beside the analyser's verdict on each."""

from theorems.multiclass.examples.crammer_singer import cs_claim
from theorems.multiclass.examples.exponential_inconsistent import exp_inconsistent
from theorems.multiclass.examples.lee_lin_wahba import llw_claim
from theorems.multiclass.examples.weston_watkins import ww_claim
from verify.claims.model import Claim
from verify.logic import Evidence, Figure


def _illustrate(claim: Claim, formula: str, *, sum_to_zero: bool, calibrated: bool) -> None:
    """`calibrated` is what the claim says, which the analyser must find for itself."""

    @claim.attach
    def geometry(_: int) -> list[Evidence]:
        from verify.analysis.multiclass.api import analyze_multiclass
        from verify.analysis.multiclass.plots import CAPTION
        from verify.report.figures import render

        analysis = analyze_multiclass(formula, 3, sum_to_zero=sum_to_zero)
        verdict = {True: "is calibrated", False: "is not calibrated", None: "is undecided"}
        found = (
            f"With three classes, the analyser finds that {formula} {verdict[analysis.calibrated]}"
        )
        reason = analysis.reasons["argmax_calibrated" if analysis.calibrated else "calibrated"]
        figure = Figure("geometry", CAPTION, render(analysis.plot()))
        return [
            Evidence("example", f"{found}: {reason}.", agrees=analysis.calibrated is calibrated),
            Evidence("figure", "The geometry for three classes.", figures=(figure,)),
        ]


_illustrate(ww_claim, "Sum(Max(0, 1 - f[y] + f[j]), j != y)", sum_to_zero=False, calibrated=False)
_illustrate(cs_claim, "Max(Max(0, 1 - f[y] + f[j]), j != y)", sum_to_zero=False, calibrated=False)
_illustrate(llw_claim, "Sum(Max(0, 1 + f[j]), j != y)", sum_to_zero=True, calibrated=True)
_illustrate(exp_inconsistent, "exp(-f[y])", sum_to_zero=True, calibrated=False)
