"""The dice server's tool. The work is done in `cup`."""

from quartet_dice import __version__
from quartet_dice.cup import Cup, DiceError, Roll
from quartet_dice.settings import Settings
from quartet_mcp import Server, cli


def create_server(settings: Settings) -> Server:
    server = Server("quartet-dice", version=__version__, expected_errors=(DiceError,))
    cup = Cup(settings.seed)

    @server.tool(read_only=True, open_world=False, title="Roll dice")
    async def roll_dice(dice: str) -> Roll:
        """Roll fair dice, and give each face and the total.

        Args:
            dice: How many dice and how many sides, such as 2d6 or d20.
        """
        return cup.roll(dice)

    return server


def main() -> None:
    cli.main("quartet-dice", __version__, Settings, create_server)
