"""What the server tells the model, apart from the descriptions of its tools."""

INSTRUCTIONS = "Forecasts and charts for anywhere; alerts for the US. Times are the place's own."
USUAL_PLACE = " Leave the city out for the user's usual place, {city}."
OUTING_BRIEF = (
    "Plan an outing in {place}. When: {when}. The local time is {time}.\n"
    "Going by the forecast above, say whether to be indoors or outdoors, suggest three things to "
    "do that suit the weather, and say what to wear or bring. If the time of day matters, call "
    "weather_forecast with hourly. If the forecast does not reach that far, say so."
)
