# %% setup
library(pROC)

cohort <- read.csv("two_groups.csv")
threshold <- 0.3

# %% aurocs
# Return a named vector. Give pROC direction = "<", or it will guess.
group_aurocs <- function(y, score, group) {
  ### BEGIN SOLUTION
  area <- \(rows) as.numeric(auc(y[rows], score[rows], levels = 0:1, direction = "<"))
  c(overall = area(TRUE), sapply(split(seq_along(y), group), area))
  ### END SOLUTION
}
with(cohort, group_aurocs(disease, score, group))

# %% curves
plot_group_curves <- function(y, score, group) {
  ### BEGIN SOLUTION
  names <- sort(unique(group))
  for (i in seq_along(names)) {
    rows <- group == names[i]
    curve <- roc(y[rows], score[rows], levels = 0:1, direction = "<")
    plot(curve, legacy.axes = TRUE, lty = i, add = i > 1)
  }
  legend("bottomright", names, lty = seq_along(names))
  ### END SOLUTION
}
with(cohort, plot_group_curves(disease, score, group))

# %% rates
# Return a data frame with a row for each group, and a column for each rate.
group_rates <- function(y, score, group, threshold) {
  ### BEGIN SOLUTION
  sick <- y == 1
  flagged <- score >= threshold
  share <- \(hits, among) tapply(hits & among, group, sum) / tapply(among, group, sum)
  data.frame(
    sensitivity = share(flagged, sick),
    specificity = share(!flagged, !sick),
    ppv = share(sick, flagged)
  )
  ### END SOLUTION
}
with(cohort, group_rates(disease, score, group, threshold))

# %% flags
# Return a named vector.
flag_rates <- function(score, group, threshold) {
  ### BEGIN SOLUTION
  sapply(split(score >= threshold, group), mean)
  ### END SOLUTION
}
with(cohort, flag_rates(score, group, threshold))

# %% gap
equalised_odds_gap <- function(y, score, group, threshold) {
  ### BEGIN SOLUTION
  rates <- group_rates(y, score, group, threshold)[c("sensitivity", "specificity")]
  max(abs(rates["B", ] - rates["A", ]))
  ### END SOLUTION
}
with(cohort, equalised_odds_gap(disease, score, group, threshold))
