"""The few facts about the body that grammar needs. Nouns are singular."""

from pipeline.engine.english import words

# One on each side, so "the left and right kidneys" are one kidney each.
PAIRED = words(
    "eye ear pupil eyelid cornea retina orbit nostril cheek tonsil temple shoulder arm forearm elbow wrist hand palm"
    " thumb axilla breast nipple lung base apex bronchus ventricle atrium kidney ureter ovary tube testis testicle hip"
    " buttock groin flank thigh knee leg calf shin ankle heel foot sole extremity limb side hemisphere quadrant artery"
    " vein nerve gland membrane canal joint lobe hemithorax hemidiaphragm fossa sinus"
)
# One of each name, so "the mitral and aortic valves" are one valve each.
NAMED_SINGLY = words("valve ventricle atrium curvature trimester grandmother grandfather")
# What "his" may be carried over to.
OF_A_PERSON = PAIRED | words(
    "temperature pulse respiration pressure rate saturation oximetry weight height length circumference index bmi bp hr"
    " rr t p r spo2 sao2 o2 sat count level concentration hemoglobin hematocrit creatinine glucose sodium potassium"
    " acuity vision hearing speech mood affect gait strength tone reflex sensation memory appetite breathing"
    " skin hair nail scalp head face nose mouth lip tongue tooth gum throat oropharynx neck thyroid trachea chest heart"
    " abdomen liver spleen bladder uterus cervix prostate back spine finger toe conjunctiva sclera mucosa muscle"
    " jaw chin forehead trunk torso colon rectum stomach pelvis"
)
