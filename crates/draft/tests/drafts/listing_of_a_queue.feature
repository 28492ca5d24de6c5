Feature: Triage
  Scenario: Arrive
    Given the queue is "Ann", "Bob"
    When "Cy" arrives
    Then the queue should be "Ann", "Bob", "Cy"
  Scenario: Urgent
    Given the queue is "Ann", "Bob"
    When "Cy" is rushed in
    Then the queue should be "Cy", "Ann", "Bob"
  Scenario: Seen
    Given the queue is "Ann", "Bob"
    When the doctor calls the next patient
    Then the queue should be "Bob"
