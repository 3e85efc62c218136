// Marks what came after a date: comments, events, and the summary's lines that they wrote, confirmed or disputed.

let since = "";

function showNews(moment) {
  since = moment;
  const time = Date.parse(moment);
  for (const report of all(".report")) {
    const isNew = (one) => Date.parse(one.querySelector("time").dateTime) > time;
    const mark = (selector, test) => all(selector, report).filter((one) => one.classList.toggle("new", test(one)));
    const citedBy = (line) => [line.dataset.comment, ...all(".tally a, .note > a", line).map((link) => link.hash.slice(1))];
    const [comments, events] = [mark(".comment", isNew), mark(".event", isNew)];
    const lines = mark(".line", (line) => citedBy(line).some((id) => isNew(document.getElementById(id))));
    const [isNewReport, replies, bots] = ["description", "reply", "bot"].map((kind) => comments.filter((one) => one.dataset.kind === kind).length);
    const counts = [[replies, "comment"], [bots, "bot notice"], [events.length, "event"]].map(([count, noun]) => count && counted(count, noun));
    const told = new Intl.ListFormat("en-GB").format([isNewReport && "The report", ...counts].filter(Boolean));
    const changed = lines.length ? `news in ${counted(lines.length, "line")} of the summary` : "no news in the summary";

    const news = report.querySelector(".news");
    const [input, link, first] = [news.querySelector("input"), news.querySelector("a"), report.querySelector(".thread .new")];
    news.hidden = false;
    news.querySelector("span").textContent = !moment ? "" : told ? `${told}, with ${changed}.` : "Nothing is new.";
    // Setting the field that is being typed in would start it over.
    if (input !== document.activeElement) input.value = moment.slice(0, 10);
    link.hidden = !first;
    link.setAttribute("href", `#${(first ?? report).id}`);
    const tag = document.querySelector(`#to-${report.id} .new-tag`);
    if (tag) Object.assign(tag, { hidden: !first, textContent: `${comments.length + events.length} new` });
  }
}
