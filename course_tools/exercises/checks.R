# check() and hint() for the worksheet. They need only base R.
# The cases, their results and the mistakes are in checks_data.R, which is made from checks.py.

check <- hint <- NULL
local({
  source("checks_data.R", local = TRUE)
  plain <- function(key) gsub("[ _.-]", "", tolower(key))
  same <- function(a, b, within) {
    if (is.character(b)) return(identical(tolower(a), b))
    all((is.na(a) & is.na(b)) | (!is.na(a) & !is.na(b) & (a == b | is.finite(b) & abs(a - b) <= within * (1 + abs(b)))))
  }
  shown <- function(x) {
    if (is.data.frame(x) || is.matrix(x)) return(paste(c("", utils::capture.output(x)), collapse = "\n"))
    paste(deparse(rapply(list(x), function(v) signif(c(v), 7), "numeric", how = "replace")[[1]], 200), collapse = "")
  }

  # An answer as a flat list with the parts of `like`, from a vector, a list or a data frame.
  parts <- function(answer, like, name = "") {
    subject <- if (nzchar(name)) name else "The result"
    if (!is.list(like)) {
      if (is.data.frame(answer) && is.numeric(like)) answer <- utils::tail(Filter(is.numeric, as.list(answer)), 1)
      value <- unname(unlist(answer))
      if (length(value) != length(like) || !(is.character(like) || is.numeric(value) || is.logical(value)))
        stop(subject, " should be ", if (length(like) == 1) "one number" else paste(length(like), "numbers"), ", but is ", shown(answer), ".")
      return(stats::setNames(list(if (is.character(like)) as.character(value) else as.numeric(value)), trimws(paste("", name))))
    }
    keys <- plain(names(like))
    if (is.matrix(answer)) answer <- as.data.frame(answer)
    if (is.data.frame(answer) && !all(keys %in% plain(names(answer)))) {
      labels <- Find(function(column) any(keys %in% plain(column)), c(answer, list(rownames(answer))))
      answer <- stats::setNames(split(answer, seq_len(nrow(answer))), labels)
    }
    # R joins names, so c(ppv = x["Ward"]) is called ppv.Ward.
    if (!is.null(names(answer)) && !all(keys %in% plain(names(answer)))) names(answer) <- sub("[.].*", "", names(answer))
    at <- if (is.null(names(answer)) && length(answer) == length(keys)) seq_along(keys) else match(keys, plain(names(answer)))
    if (anyNA(at)) stop(subject, " should have the names ", toString(names(like)), ". ", if (identical(which(!is.na(at)), 1L)) general$only_first)
    do.call(c, unname(Map(function(i, part, key) parts(answer[[i]], part, trimws(paste(name, key))), at, like, names(like))))
  }

  try_case <- function(case, answer, task) {
    trial <- list(case = case, expected = parts(case$expected, case$expected))
    trial$printed <- length(utils::capture.output(
      result <- tryCatch(suppressMessages(suppressWarnings(do.call(answer, unname(case$arguments)))), error = identity)
    )) > 0
    if (inherits(result, "error")) return(c(trial, failed = TRUE, problem = paste("Your code stopped with:", conditionMessage(result))))
    trial[c("result", "nothing")] <- list(shown(result), is.null(result))
    got <- tryCatch(parts(result, case$expected), error = identity)
    if (inherits(got, "error")) return(c(trial, failed = TRUE, problem = conditionMessage(got)))
    within <- function(x, low, high) if (identical(low, high)) same(x, low, task$tolerance) else isTRUE(all(low <= x & x <= high))
    also <- vapply(case$also_right, function(ends) all(mapply(within, got, parts(ends[[1]], case$expected), parts(ends[[2]], case$expected))), NA)
    wrong <- !mapply(same, got, trial$expected, task$tolerance) & !any(also)
    c(trial, list(got = got, wrong = names(got)[wrong], failed = any(wrong)))
  }

  # As in Python: a mistake fits if it gives the first failure, and most of the other results.
  known_mistakes <- function(task, trials, first) {
    ranks <- vapply(seq_along(task$mistakes), function(n) {
      given <- function(t) if (!is.null(made <- t$case$mistakes[[n]])) names(t$got)[mapply(same, t$got, parts(made, t$case$expected), task$tolerance)]
      here <- intersect(given(first), first$wrong)
      differing <- lapply(trials, function(t) setdiff(names(t$got), given(t)))
      always <- setdiff(names(first$got), unlist(differing))
      mostly <- mean(vapply(differing, function(d) !any(here %in% d), NA)) >= 2 / 3
      if (!length(here) || !(mostly || any(first$wrong %in% always))) return(0)
      1 + sum(c(4, 2, 1) * c(setequal(always, names(first$got)), all(first$wrong %in% always), any(first$wrong %in% always)))
    }, 0)
    unique(unlist(task$mistakes[ranks > 0 & ranks == max(ranks, 0)]))
  }

  general_mistake <- function(trials) {
    got <- unlist(lapply(trials, function(t) t$got[names(t$got) %in% t$wrong]))
    wanted <- unlist(lapply(trials, function(t) t$expected[names(t$got) %in% t$wrong]))
    near <- function(within) is.numeric(got) && same(got, wanted, within)
    returned <- Filter(function(name) all(vapply(trials, function(t) identical(unname(t$got), list(as.numeric(t$case$arguments[[name]]))), NA)),
                       names(Filter(is.numeric, trials[[1]]$case$arguments)))
    if (is.numeric(got) && same(got / 100, wanted, 1e-4)) general$percentage
    else if (near(0.005) && same(got, round(got, 5), 1e-12)) general$rounded
    else if (length(trials) > 1 && length(returned)) sub("{}", returned[1], general$argument_returned, fixed = TRUE)
    else if (length(trials) > 1 && length(unique(lapply(trials, `[[`, "got"))) == 1) general$ignores_input
    else if (near(0.002)) general$rounded
  }

  # The functions that some code calls, or the names that it assigns to.
  called <- function(code, assigned = FALSE) {
    if (!is.call(code)) return(character())
    own <- if (!assigned) all.names(code[[1]]) else if (deparse(code[[1]])[1] %in% c("<-", "=")) all.names(code[[2]])
    c(own, unlist(lapply(Filter(is.call, as.list(code)), called, assigned)))
  }

  judge <- function(task, answer) {
    if (!is.function(answer)) return(list(passed = FALSE, lines = paste0("`", task$fun, "` should be a function. Pass its name without brackets.")))
    trials <- lapply(task$cases, try_case, answer, task)
    used <- all.names(body(answer))
    if (is.null(first <- Find(function(t) t$failed, trials))) {
      calls <- called(body(answer))
      homes <- c(calls, vapply(setdiff(calls, called(body(answer), assigned = TRUE)), function(name) environmentName(environment(get0(name, environment(answer), "function", ifnotfound = judge))), ""))
      if (task$from_scratch && any(homes %in% c("pROC", "yardstick", "caret", "ROCR"))) return(list(passed = FALSE, lines = general$shortcut))
      return(list(passed = TRUE))
    }
    if (all(vapply(trials, function(t) isTRUE(t$nothing), NA))) return(list(passed = FALSE, lines = general[[if (first$printed) "printed" else "blank"]]))
    earlier <- Find(function(other) length(other$cases) && other$fun %in% used && !judge(other, get0(other$fun, environment(answer)))$passed, tasks[seq_len(match(task$name, names(tasks)) - 1)])
    if (!is.null(earlier)) return(list(passed = FALSE, lines = paste0("This uses `", earlier$fun, "`, which is not right yet. Mend that first.")))
    why <- first$problem
    if (is.null(why)) {
      readable <- Filter(function(t) !is.null(t$got), trials)
      unused <- setdiff(utils::head(names(formals(answer)), length(first$case$arguments)), c(used, "..."))
      why <- known_mistakes(task, readable, first)
      if (length(why) > 1) why <- c("Each of these mistakes fits your result:", paste("-", why))
      if (!length(why)) why <- general_mistake(readable)
      if (!length(why) && length(unused)) why <- sub("{}", unused[1], general$argument_unused, fixed = TRUE)
    }
    list(passed = FALSE, lines = c(
      "Input:", paste0("  ", names(first$case$arguments), " = ", vapply(first$case$arguments, shown, "")),
      if (!is.null(first$result)) c(paste("You returned:", first$result), paste("Expected:", shown(unlist(first$case$expected)))),
      if (any(nzchar(first$wrong))) paste("Differs in:", toString(first$wrong)), why
    ))
  }

  # Explanations and hints are those of the notebook, so say what their Python means in R.
  say <- function(lines) {
    terms <- Filter(function(term) any(grepl(term, lines, fixed = TRUE)), names(in_r))
    writeLines(c(lines, if (length(terms)) paste0("In R: ", paste(in_r[terms], collapse = "; "), ".")))
  }
  find_task <- function(name) if (name %in% names(tasks)) tasks[[name]] else stop("The tasks are: ", toString(names(tasks)), call. = FALSE)

  check <<- function(task, answer) {
    if (!length(find_task(task)$cases)) return(invisible(say(paste0(task, ": a plot is not checked in R. Compare yours with the book's."))))
    verdict <- judge(tasks[[task]], answer)
    if (verdict$passed) say(paste0("\u2713 ", task, ": correct on ", length(tasks[[task]]$cases), " visible cases."))
    else say(c(paste0("\u2717 ", task, ": not right yet."), verdict$lines, paste0('For a hint, run hint("', task, '").')))
    invisible(verdict$passed)
  }

  hints_given <- list()
  hint <<- function(task) {
    hints <- find_task(task)$hints
    hints_given[[task]] <<- n <- min(sum(hints_given[[task]], 1), length(hints))
    say(c(sprintf("Hint %d of %d: %s", seq_len(n), length(hints), hints[seq_len(n)]), if (n < length(hints)) "Run this again for the next hint."))
  }
})
