// Shows each <time> in the reader's own time zone. With data-with-time it also has the hour.

for (const time of document.querySelectorAll("time[datetime]")) {
  const form = "withTime" in time.dataset
    ? { weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit", timeZoneName: "short" }
    : { day: "numeric", month: "short", year: "numeric" };
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", form);
}
