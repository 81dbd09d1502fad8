"""What a family is given to fit, and how a method is run on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from topiccli.engine.loading import Loader
from topiccli.engine.training import Run, train
from topiccli.models.consensus.pieces import Spelled
from topiccli.models.consensus.stability import stability_of
from topiccli.models.consensus.start import Consensus, find_consensus
from topiccli.models.design import Design
from topiccli.models.effort import Effort
from topiccli.models.options import IterativeOptions
from topiccli.models.problem import Problem, TopicMethod
from topiccli.models.topics import Fitted, smoothed_topics
from topiccli.runtime.progress import note


@dataclass(frozen=True)
class Training:
    problem: Problem
    loaders: Sequence[Loader]  # one for each shard
    run: Run
    identity: str = ""  # of the data and the options, for a run that keeps checkpoints
    spelled: Spelled | None = None  # where the terms are words

    def best_of(
        self, method: Callable[[Problem], TopicMethod], options: IterativeOptions, effort: Effort, is_held: bool
    ) -> Fitted:
        """Each restart has a consensus of its own, which a resumed fit finds again. `is_held` gives that its weight."""
        problem = replace(self.problem, iterations=options.iterations, effort=effort, is_logged=self.run.is_logged)
        latest: list[tuple[Consensus, TopicMethod]] = []

        def restart(number: int) -> TopicMethod:
            latest.clear()
            own = replace(problem, restart=number)
            consensus = find_consensus(own, self.loaders[0].load().counts, self.spelled, self.run.jobs)
            start = consensus.start if is_held else consensus.start._replace(weight=0)
            made = method(own.starting_from(start))
            latest.append((consensus, made))
            return made

        restarts = [partial(restart, number) for number in range(options.restarts)]
        fitted = train(restarts, self.loaders, self.run, self.identity)
        [(consensus, last)] = latest
        note(last.summary(fitted))
        topics = smoothed_topics(fitted.counts, fitted.priors)
        return replace(fitted, stability=stability_of(topics, consensus, problem, self.run.jobs))

    def design(self, columns: Sequence[str], orders: Sequence[str], is_smooth: bool) -> Design:
        return Design.of_batches(columns, (loader.load() for loader in self.loaders), orders, is_smooth)

    def continued(self, method: TopicMethod) -> Fitted:
        return train([lambda: method], self.loaders, self.run, self.identity)
