"""An M/M/1 queue with 16 arrivals and 20 services an hour, for the tests of studies and searches."""


def queue(rest, until="2 h"):
    return f"""format = 1
links = [{{ from = "arrivals.out", to = "desk.in" }}]
parameters = {{ service = "3 min", servers = 1, gap = "225 s" }}
run.until = "{until}"

[simulators.arrivals]
kind = "devs"
model = "std.Source"
params = {{ interval = "$gap", distribution = "exponential" }}

[simulators.desk]
kind = "devs"
model = "std.Server"
params = {{ service = "$service", servers = "$servers", distribution = "exponential" }}

[measures]
arrived = {{ count = "arrivals.out" }}
present = {{ time_mean = "desk.in_system" }}
wait = {{ mean = "desk.wait", unit = "min" }}
{rest}
"""
