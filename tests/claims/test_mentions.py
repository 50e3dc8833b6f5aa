import dis
import inspect

from verify.claims import mentions
from verify.claims.discovery import built_in

NAMED = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD", "LOAD_DEREF")


def test_the_names_that_code_loads_are_those_that_dis_finds():
    long = compile("lambda a: (" + ", ".join(f"g{n}.h{n}" for n in range(300)) + ")", "", "eval")
    proofs = [claim.proof for claim in built_in().values() if inspect.isfunction(claim.proof)]
    codes = [long, *(proof.__code__ for proof in proofs[::10])]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        expected = [(i.opname, i.argval) for i in dis.get_instructions(code) if i.opname in NAMED]
        assert [pair for pair in mentions.loads(code) if pair[1]] == expected
