"""Work across a patient's notes: tumours, treatments, recurrence and metastasis, each with its evidence."""
