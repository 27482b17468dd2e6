"""How many tweets to expect in an hour or day, from earlier ones alone."""

from typing import NamedTuple

from hubbub_udfs.insights.timeline import Clock

# Of what is known of an hour of the day, a weekday and the noise, this much outlasts each update.
SLOW_DECAY = 0.9
# The recent level forgets in about ten hours, or two of any longer unit.
HOURLY_DECAY, DECAY = 0.9, 0.5
PRIOR_TWEETS = 10.0
# Until the stream shows its own noise, its rate may be off by a third.
PRIOR_DISPERSION, LEAST_DISPERSION = 0.1, 0.01


class Forecast(NamedTuple):
    high: float
    """The mean to test a rise against."""
    low: float
    """That for a fall."""
    dispersion: float


class Rhythm:
    """A mean for each hour of the day, times factors for the weekday and the recent level."""

    def __init__(self, clock: Clock) -> None:
        is_hourly, self._clock = clock.hours_each == 1, clock
        self._hours = 24 if is_hourly else 1
        self._decay = HOURLY_DECAY if is_hourly else DECAY
        self._daily_decay = SLOW_DECAY ** (1 / self._hours)
        self._by_hour = [_Ratio() for _ in range(self._hours)]
        self._by_weekday = [_Ratio() for _ in range(7)]
        self._level, self._noise = _Ratio(), _Ratio()
        self._updates = 0

    def forecast(self, unit: int) -> Forecast | None:
        """None until it has seen a whole day, or a few longer units."""
        if self._updates < self._clock.warm_up:
            return None
        hour, weekday = self._clock.hours[unit], self._clock.weekdays[unit]
        own, smooth, evidence = self._means(hour)
        day = self._by_weekday[weekday].shrunk(PRIOR_TWEETS)
        level = self._level.shrunk(PRIOR_TWEETS)
        high = max(own, smooth) * day * max(level, 1)
        prior = self._clock.warm_up / 3 * max(high, 1) ** 2
        noise = (self._noise.sum + PRIOR_DISPERSION * prior) / (self._noise.weight + prior)
        dispersion = max(noise, LEAST_DISPERSION) + 1 / evidence
        return Forecast(high, min(own, smooth) * min(day, 1) * min(level, 1), dispersion)

    def update(self, unit: int, count: float) -> None:
        hour, weekday = self._clock.hours[unit], self._clock.weekdays[unit]
        if self._updates >= self._clock.warm_up:
            own, smooth, _ = self._means(hour)
            usual = (own + smooth) / 2
            expected = usual * self._by_weekday[weekday].shrunk(PRIOR_TWEETS)
            self._noise.add((count - expected) ** 2 - expected, expected**2, self._daily_decay)
            self._level.add(count, expected, self._decay)
            self._by_weekday[weekday].add(count, usual, self._daily_decay)
        self._by_hour[hour].add(count, 1, SLOW_DECAY)
        self._updates += 1

    def _means(self, hour: int) -> tuple[float, float, float]:
        """The hour's own mean, that with its neighbours, and the tweets behind the latter."""
        own = self._by_hour[hour]
        around = [
            self._by_hour[(hour + step) % self._hours]
            for step in {-1 % self._hours, 0, 1 % self._hours}
        ]
        tweets, units = sum(each.sum for each in around) + 1, sum(each.weight for each in around)
        return own.sum / max(own.weight, 1), tweets / max(units, 1), tweets


class _Ratio:
    """Of two sums that decay."""

    def __init__(self) -> None:
        self.sum = self.weight = 0.0

    def add(self, value: float, weight: float, decay: float) -> None:
        self.sum, self.weight = self.sum * decay + value, self.weight * decay + weight

    def shrunk(self, prior: float) -> float:
        return (self.sum + prior) / (self.weight + prior)
