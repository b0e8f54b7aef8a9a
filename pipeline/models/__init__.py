from pipeline.models.analyses import Analysis, Computed, Template
from pipeline.models.jobs import Job, Worker
from pipeline.models.reports import Report
from pipeline.models.uploads import Upload
from pipeline.models.versions import Gazetteer, ModelVersion, Promotion

__all__ = [
    "Analysis",
    "Computed",
    "Gazetteer",
    "Job",
    "ModelVersion",
    "Promotion",
    "Report",
    "Template",
    "Upload",
    "Worker",
]
