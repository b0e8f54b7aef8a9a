from pipeline.models.analyses import Analysis, Computed, Template
from pipeline.models.errors import Error, ErrorSet, RightSigns, Trace
from pipeline.models.jobs import Job, Worker
from pipeline.models.reports import Report
from pipeline.models.tokens import Token
from pipeline.models.uploads import Upload
from pipeline.models.versions import Gazetteer, ModelVersion, Promotion

__all__ = [
    "Analysis",
    "Computed",
    "Error",
    "ErrorSet",
    "Gazetteer",
    "Job",
    "ModelVersion",
    "Promotion",
    "Report",
    "RightSigns",
    "Template",
    "Token",
    "Trace",
    "Upload",
    "Worker",
]
