"""analyze: filters, scores and summarises each material, and keeps the reasons.

`analyzing` applies the rules. In a niche with a model, `judging` then takes each material through `steps`
(prefilter, two scores, a write-up), and `verdicts` and `writing` turn the answers into its analysis.
"""
