"""What tokens cost, in US dollars. An unknown price is None, never zero."""

from dataclasses import dataclass, replace
from functools import cached_property

from straightanswer.llm.settings import ModelSettings
from straightanswer.store.calls import Usage


@dataclass(frozen=True)
class Tariff:
    settings: ModelSettings
    batch: bool = False

    @cached_property
    def known(self) -> bool:
        return self.cost(1, 1) is not None

    def cost(self, sent: int, received: int, cached: int = 0, written: int = 0) -> float | None:
        """Price one call. Of the tokens sent, some were read from or written to a prompt cache."""
        settings = self.settings
        if settings.input_price is not None and settings.output_price is not None:
            return (sent * settings.input_price + received * settings.output_price) / 1e6
        if settings.provider == "local":
            return None

        import genai_prices

        cached = min(cached, sent)
        tokens = genai_prices.Usage(
            input_tokens=sent,
            output_tokens=received,
            cache_read_tokens=cached,
            cache_write_tokens=min(written, sent - cached),
        )
        try:
            price = genai_prices.calc_price(
                tokens,
                settings.name,
                provider_id=settings.provider,
                price_context={"processing": "batch"} if self.batch else None,
            )
        except (LookupError, ValueError):
            return None
        return float(price.total_price)

    def usage(self, sent: int, received: int, cached: int = 0, written: int = 0) -> Usage:
        return Usage(
            calls=1,
            input_tokens=sent,
            cached_tokens=cached,
            output_tokens=received,
            cost=self.cost(sent, received, cached, written),
        )

    def guess(self, sent: int, received: int) -> Usage:
        return replace(self.usage(sent, received), estimated=1)
