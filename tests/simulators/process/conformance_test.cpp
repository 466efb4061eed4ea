#include "support/conformance.hpp"

#include "fixture.hpp"

namespace simweft::test {
namespace {

using Conformance = ProcessTest;

TEST_F(Conformance, APythonProgramThatSavesAndNeverFlushes) {
  folder.write("tank.py", R"(
import json, sys
for line in sys.stdin:
    request, reply = json.loads(line), {}
    if request["op"] == "init":
        state = {"level": request["seed"] / 7, "due": 0}
        reply = {"inputs": {"fill": "float"}, "outputs": {"level": "float"}, "save": True}
    elif request["op"] == "grant":
        state["due"] += 10**9
        reply["y"] = [["level", state["level"]]]
    elif request["op"] == "input":
        state["level"] += sum(value for _, value in request["x"])
        reply["y"] = [["level", state["level"]]]
    elif request["op"] == "save":
        reply["state"] = state
    elif request["op"] == "restore":
        state = request["state"]
    else:
        break
    print(json.dumps(reply | {"next": state["due"]}))
)");
  const auto blueprint = read(R"({"command": ["python3", "-S", "tank.py"]})");
  check_conformance([&] { return create(*blueprint); }, {{500ms, "fill", 3}, {1s, "fill", 0.1}}, 2s);
}

}  // namespace
}  // namespace simweft::test
