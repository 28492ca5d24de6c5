Feature: Bed allocation
  Scenario: Admit
    Given bed "B1" is free
    When patient "Ann" is admitted to bed "B1"
    Then bed "B1" should be occupied
    And the occupant of bed "B1" should be "Ann"
  Scenario: Taken
    Given bed "B1" is occupied
    When patient "Bob" is admitted to bed "B1"
    Then it should be refused
  Scenario: Discharge
    Given bed "B1" is occupied
    And the occupant of bed "B1" is "Ann"
    When the nurse clears bed "B1"
    Then bed "B1" should be free
