// The first messages of each port, and what the run was made from.

section("details", "Details", () => {
  const { run, messages } = data;
  const listing = ({ port, count, first }) =>
    html(
      "details",
      {},
      html("summary", {}, port, html("small", {}, ` ${counted(count, "message")}`)),
      table(["Time", "Value"], first.map(([time, value]) => [moment(time), html("code", {}, value)])),
    );
  const inputs = run.inputs.map(([path, hash]) => [path, html("code", {}, hash)]);
  const listed = messages.listings.length;
  return [
    listed > 0 &&
      folded("First messages", listed < messages.ports && note(`Of ${listed} of the ${number(messages.ports)} ports.`), messages.listings.map(listing)),
    folded(`Resolved scenario of run ${run.run}`, html("pre", {}, JSON.stringify(run.scenario, null, 2))),
    inputs.length > 0 && folded("Input files", table(["File", "Hash"], inputs)),
    note(`Run by Simweft ${run.version} from ${run.path}.`),
  ];
});
