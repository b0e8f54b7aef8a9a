"""The learner's options, and TiMBL's flags for them."""

from dataclasses import dataclass

# Each choice, with TiMBL's name for it.
ALGORITHMS = {"ib1": "0", "igtree": "1", "tribl": "2", "tribl2": "4"}
WEIGHTINGS = {"none": "0", "gain_ratio": "1", "information_gain": "2", "chi_square": "3", "shared_variance": "4"}
METRICS = {"overlap": "O", "mvdm": "M", "jeffrey": "J", "jensen_shannon": "S"}
VOTINGS = {"majority": "Z", "inverse_distance": "ID", "inverse_linear": "IL", "exponential_decay": "ED"}

EPSILON = 2.0**-52  # distances or scores closer than this are equal


@dataclass(frozen=True, slots=True)
class Settings:
    algorithm: str = "ib1"
    weighting: str = "gain_ratio"
    metric: str = "overlap"
    k: int = 1  # nearest distances, not nearest rows
    voting: str = "majority"
    numeric: tuple[int, ...] = ()  # columns compared as numbers
    ignored: tuple[int, ...] = ()
    threshold: int = 1  # a value seen less often than this is compared by overlap
    tribl_depth: int = 1  # how many features TRIBL matches exactly
    decay: float = 1.0  # the rate of exponential decay

    def __post_init__(self) -> None:
        choices = {"algorithm": ALGORITHMS, "weighting": WEIGHTINGS, "metric": METRICS, "voting": VOTINGS}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}")
        for name in ("k", "threshold", "tribl_depth"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
        for name in ("numeric", "ignored"):
            object.__setattr__(self, name, tuple(sorted(getattr(self, name))))

    def timbl_flags(self) -> list[str]:
        """The arguments with which ``timbl`` classifies in the same way."""
        tree = self.algorithm == "igtree"  # it measures no distances, and TiMBL refuses options for them
        metric = "O" if tree else METRICS[self.metric]
        for letter, columns in (("N", set(self.numeric) - set(self.ignored)), ("I", self.ignored)):
            if columns:
                metric += f":{letter}{','.join(str(column + 1) for column in sorted(columns))}"
        flags = [f"-a{ALGORITHMS[self.algorithm]}", f"-w{WEIGHTINGS[self.weighting]}", f"-m{metric}"]
        if not tree:
            rate = f":{self.decay}" if self.voting == "exponential_decay" else ""
            flags += [f"-k{self.k}", f"-d{VOTINGS[self.voting]}{rate}", f"-L{self.threshold}"]
        return flags + ([f"-q{self.tribl_depth}"] if self.algorithm == "tribl" else [])
