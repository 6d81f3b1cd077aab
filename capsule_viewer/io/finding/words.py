"""Words that stand before a number in the name of a file or a folder."""

TIMES = {"t", "time"}
STEPS = {"step", "timestep", "ts", "frame", "iter", "iteration", "it", "snap", "snapshot", "cycle", "dump"}
BLOCKS = {"p", "part", "proc", "rank", "block", "piece", "domain"}
CELLS = {"cell", "rbc", "wbc", "caps", "capsule", "body", "object", "obj", "vesicle", "particle", "membrane"}
COUNTERS = {"run", "case", "job", "sim", "simulation", "id", "no", "test", "v", "version"}
COUNTERS |= {"seed", "rep", "repeat", "restart"}
FILLERS = {"out", "output", "result", "results", "data", "traj", "study", "mesh", "shape", "surface", "rom"}
PARAMETERS = {"ca", "re", "we", "bq", "bo", "wi", "de", "pe", "lambda", "beta", "a_over_l"}
