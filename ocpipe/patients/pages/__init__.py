"""The summary as pages that need no server: the cohort's front page, and each patient with their evidence.

A page holds only its data, and scripts that all pages share draw it. So a page costs little more than its JSON.
"""
