"""The checks for notebook.py. Students never get this file.

Their `checks.py` is written from it, with only the visible cases, the results on those, the
explanations and the hints. To give them everything, rename this file `checks.py`.
"""

from exercises_lib import checking

exercise = checking.Exercise(
    checking.Task(
        name="nnt",
        function="number_needed",
        reference=lambda untreated, treated: (untreated - treated) ** -1,
        # Students can run these. Start with one that can be worked by hand.
        visible=lambda: [{"untreated": 0.3, "treated": 0.2}, {"untreated": 0.09, "treated": 0.02}],
        # Grading draws more cases like this, from the course's secret.
        fresh=lambda rng: {"untreated": rng.uniform(0.2, 0.4), "treated": rng.uniform(0, 0.1)},
        mistakes=[
            checking.Mistake(
                "not_inverted", "That is the fall in risk. Invert it.", lambda u, t: u - t
            ),
            checking.Mistake("reversed", "Subtract the other way round.", lambda u, t: 1 / (t - u)),
        ],
        hints=[
            "Of 100 people treated, how many are spared the event?",
            "Divide the people treated by the events prevented.",
        ],
    ),
    # An answer can also be a value, from data that the whole class shares (files go in data/).
    # A student's own check then confirms only its form. To use this one, add an answer cell with
    # `spared = None` above its BEGIN SOLUTION line, and a check cell with check("spared", spared).
    # checking.ValueTask(
    #     name="spared",
    #     variable="spared",
    #     form=0.0,
    #     reference=lambda: 4200 * (0.10 - 0.08),
    #     mistakes=[checking.Mistake("all_strokes", "That is every stroke.", lambda: 4200 * 0.10)],
    # ),
)
check, hint = exercise.check, exercise.hint
