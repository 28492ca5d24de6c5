Feature: Allergy
  Scenario: No allergy
    Given the allergies contain "penicillin"
    When the doctor prescribes "aspirin"
    Then the prescriptions should contain "aspirin"
  Scenario: Allergy
    Given the allergies contain "penicillin"
    When the doctor prescribes "penicillin"
    Then the prescription should be refused
