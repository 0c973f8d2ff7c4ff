import jsonschema
import pytest

from nichewire.config.editions import Editions


@pytest.mark.parametrize(
    "written",
    [
        {"daily": "08:00", "weekly": "mon 10:00", "monthly": "1 10:30"},
        {"daily": ["08:00", "18:00"], "days": "weekdays"},
        {"daily": "07:00, 12:00, 17:00, 20:00, 22:00", "days": ["mon", "fri"]},
        {"daily": "off", "weekly": "fri 17:00", "monthly": False},
    ],
)
def test_the_json_schema_accepts_a_schedule_as_people_write_it(written):
    Editions.model_validate(written)
    jsonschema.validate(written, Editions.model_json_schema())
