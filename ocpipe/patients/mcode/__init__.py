"""A patient's summary as FHIR R4 resources that follow mCODE."""
