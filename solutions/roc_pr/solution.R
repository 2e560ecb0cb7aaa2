# %% setup
library(pROC)
library(yardstick)

cohort <- read.csv("rare_disease.csv")

# %% auroc
calculate_auroc <- function(y, score) {
  ### BEGIN SOLUTION
  lead <- outer(score[y == 1], score[y == 0], "-")
  mean((lead > 0) + 0.5 * (lead == 0))
  ### END SOLUTION
}
calculate_auroc(cohort$disease, cohort$score)

# %% areas
# Return a named vector. In R, use pROC or yardstick. Take care:
# yardstick takes a factor's first level for the event, and pROC guesses
# which way the score runs unless it is given direction = "<".
calculate_areas <- function(y, score) {
  ### BEGIN SOLUTION
  truth <- factor(y, levels = c(1, 0))
  c(
    auroc = roc_auc_vec(truth, score),
    average_precision = average_precision_vec(truth, score)
  )
  ### END SOLUTION
}
calculate_areas(cohort$disease, cohort$score)

# %% curves
plot_curves <- function(y, score) {
  ### BEGIN SOLUTION
  areas <- round(calculate_areas(y, score), 2)
  par(mfrow = c(1, 2))
  curve <- roc(y, score, levels = 0:1, direction = "<")
  plot(curve, legacy.axes = TRUE, main = paste("AUROC", areas[1]))
  pr <- pr_curve(data.frame(truth = factor(y, c(1, 0)), score), truth, score)
  plot(precision ~ recall, pr, type = "S", main = paste("Average precision", areas[2]))
  ### END SOLUTION
}
plot_curves(cohort$disease, cohort$score)

# %% youden
# Return a named vector, for one cut-off even if several tie.
youden_point <- function(y, score) {
  ### BEGIN SOLUTION
  curve <- roc(y, score, levels = 0:1, direction = "<")
  wanted <- c("threshold", "sensitivity", "specificity", "ppv")
  # pROC gives midpoints between scores, and a row for each cut-off that ties.
  unlist(tail(coords(curve, "best", best.method = "youden", ret = wanted), 1))
  ### END SOLUTION
}
youden_point(cohort$disease, cohort$score)
