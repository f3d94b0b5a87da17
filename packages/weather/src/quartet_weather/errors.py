"""The failures that a user can act on. Each message is written to be shown as it is."""


class WeatherError(Exception):
    """A request that cannot be answered."""


class ServiceError(WeatherError):
    """An outside service failed. Another one, or a later try, may work."""


class Refused(ServiceError):
    """An outside service answered with an HTTP error."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class TurnedOff(WeatherError):
    """The settings do not allow the use of an outside service."""


class UnknownPlace(WeatherError, LookupError):
    """No place has that name."""


class AmbiguousPlace(WeatherError):
    """No place clearly owns that name. Each choice is itself a name that finds one place."""

    def __init__(self, name: str, choices: list[str]) -> None:
        lines = "".join(f"\n- {choice}" for choice in choices)
        super().__init__(
            f'"{name}" does not name one clear place. Ask the user which is meant, '
            f"then try again with one of these as the city:{lines}"
        )
        self.choices = choices
