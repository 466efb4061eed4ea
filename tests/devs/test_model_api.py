"""What the compiler says about models: those in the manual are right, and wrong ones are refused."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

FAULTS = {
    "struct State { int a, b; SIMWEFT_FIELDS(a) };": "decomposes into 2 elements",
    "void confluent(State&, Duration, const In&) const {}": "void confluent(state, inputs[, context]) const",
    "void init(State&) {}": "void init(state[, context]) const",
    "void init(State) const {}": "take `State&` first",
    "void output(const State&) const {}": "`output` and `Out` go together",
    "void restructure(State&) const {}": "restructure",
}


@pytest.fixture
def compile_errors(simweft_path):
    generated = simweft_path.parents[1] / "src/core/include"
    if not generated.is_dir():
        pytest.skip("the program is not in a build tree")
    includes = [f"-I{folder}" for folder in (*ROOT.glob("src/*/include"), generated)]
    command = ["g++", "-std=c++20", "-fsyntax-only", *includes, "-xc++", "-"]
    return lambda code: (
        subprocess.run(command, input=code, capture_output=True, text=True, check=False).stderr
    )


@pytest.mark.parametrize("page", ["models.md", "continuous.md"])
def test_the_models_in_the_manual_compile(compile_errors, page):
    snippets = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert snippets
    assert compile_errors("".join(snippets)) == ""


def test_a_forgotten_field_or_a_wrong_hook_is_a_compile_error(compile_errors):
    code = "#include <simweft/devs/model.hpp>\nusing namespace simweft;\n"
    for number, fault in enumerate(FAULTS):
        code += f"""struct M{number} {{
          struct In {{ Input<int> in; SIMWEFT_FIELDS(in) }};
          {"" if "struct State" in fault else "struct State {};"} {fault}
          Duration time_advance(const State&) const {{ return 1s; }}
          void internal(State&) const {{}}
          void external(State&, Duration, const In&) const {{}}
        }};
        Prototype m{number}(M{number}{{}});"""
    errors = compile_errors(code)
    assert [words for words in FAULTS.values() if words not in errors] == []
